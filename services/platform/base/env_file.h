#pragma once

#include <functional>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gridworks {

using Variables = std::map<std::string, std::string, std::less<>>;

// Reads the text of a .env file: NAME=value lines, as editors and shell users write them. Nothing
// in it is executed or expanded. An error names the line but never shows it: it may hold a secret.
absl::StatusOr<Variables> ParseEnvFile(absl::string_view text);

}  // namespace gridworks
