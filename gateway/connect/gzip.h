#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gridworks::gateway {

std::string Gzip(absl::string_view bytes);

// INVALID_ARGUMENT if it is damaged. It stops soon after `max_bytes`, so a longer result is not
// whole.
absl::StatusOr<std::string> Gunzip(absl::string_view bytes, size_t max_bytes);

}  // namespace gridworks::gateway
