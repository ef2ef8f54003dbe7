#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "services/platform/base/settings.h"

namespace gridworks::launcher {

// `gridworks token`. `arguments` starts with the command's own name, as getopt expects.
absl::StatusOr<std::string> MakeToken(std::span<char*> arguments, const Settings& settings);

}  // namespace gridworks::launcher
