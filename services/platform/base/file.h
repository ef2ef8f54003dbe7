#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace gridworks {

// A whole file. An error names the path and the cause.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

}  // namespace gridworks
