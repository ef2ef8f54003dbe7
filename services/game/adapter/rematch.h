#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "services/game/rules/record.h"
#include "services/platform/postgres/connection.h"

namespace gridworks::game {

// The match that follows a finished one. It is made if neither player has made it yet, or if
// `owner` has deleted it. This belongs in a transaction.
absl::StatusOr<Record> FindOrMakeRematch(postgres::Connection& db, const auth::Owner& owner,
                                         const std::string& game_id, Random& random);

}  // namespace gridworks::game
