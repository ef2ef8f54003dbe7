#pragma once

#include <string>

#include "absl/status/status.h"
#include "clients/cli/installation.h"

namespace gridworks::cli {

// `gridworks user revoke`. `typed` is a login or "id:1234".
absl::Status RevokeUser(const Installation& installation, const std::string& typed);

}  // namespace gridworks::cli
