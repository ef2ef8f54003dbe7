#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/platform/postgres/connection.h"

// Ending all of a user's access at once.

namespace gridworks::gateway {

// The hashes of what has been ended.
struct Revoked {
  std::vector<std::string> sign_ins;
  std::vector<std::string> keys;
};

// Until the transaction ends, holds off every other that gives or takes this user's access.
absl::Status LockUser(postgres::Connection& db, int64_t github_id);

// In a transaction.
absl::Status EndAccess(postgres::Connection& db, absl::string_view github_host, int64_t github_id,
                       Revoked& revoked);

// For whoever has a sign-in or a key under `who`: a login in any letter case, or "id:1234".
absl::StatusOr<Revoked> Revoke(postgres::Connection& db, absl::string_view who);

}  // namespace gridworks::gateway
