#pragma once

#include <filesystem>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace gridworks::cli {

// Runs `work`. Under root, it runs as the user who owns `directory`, if that exists: the private
// database admits nobody else, and whatever is written there must stay that user's. Processes that
// `work` starts cannot become root again.
absl::Status AsOwnerOf(const std::filesystem::path& directory,
                       absl::FunctionRef<absl::Status()> work);

}  // namespace gridworks::cli
