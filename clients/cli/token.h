#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/platform/base/settings.h"

namespace gridworks::cli {

// The arguments of `gridworks token`, as they were typed.
struct TokenRequest {
  std::optional<std::string> name;
  std::optional<std::string> github_id;
  std::string ttl = "1h";
};

absl::StatusOr<std::string> MakeToken(const TokenRequest& request, const Settings& settings);

}  // namespace gridworks::cli
