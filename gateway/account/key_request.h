#pragma once

#include "absl/status/statusor.h"
#include "gateway/auth/key_store.h"

namespace gridworks::gateway {

// The key that the body of a POST /auth/keys asks for. An error is INVALID_ARGUMENT.
absl::StatusOr<ApiKey> ParseKeyRequest(absl::string_view body, absl::Time now);

}  // namespace gridworks::gateway
