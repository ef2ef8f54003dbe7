#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "services/game/store/record.h"
#include "services/platform/postgres/connection.h"

// Bringing two players together. Each function is one transaction, and safe to repeat.

namespace gridworks::game {

// Gives `owner` the second seat, unless they have a seat already.
absl::StatusOr<Record> JoinGame(postgres::Connection& db, const auth::Owner& owner,
                                const std::string& game_id);

// Returns the match that follows a finished one, and makes it if neither player has yet, or if
// `owner` has deleted it.
absl::StatusOr<Record> RematchGame(postgres::Connection& db, const auth::Owner& owner,
                                   const std::string& game_id, Random& random);

}  // namespace gridworks::game
