#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/game/store/record.h"
#include "services/game/store/request_key.h"
#include "services/platform/postgres/connection.h"

// The life of a game of any kind. Each function is one transaction.

namespace gridworks::game {

// Stores a new game, unless `request` already made one.
absl::StatusOr<Record> CreateGame(postgres::Connection& db, const auth::Owner& owner,
                                  const stored::State& state,
                                  const std::optional<RequestKey>& request);

// Applies `move`, unless `request` already did.
absl::StatusOr<Record> PlayMove(postgres::Connection& db, const auth::Owner& owner,
                                const std::string& game_id, const v1::PlayMoveRequest& move,
                                const std::optional<RequestKey>& request, Random& random);

// Takes the game from `owner`, and returns it as it was before.
absl::StatusOr<Record> DeleteGame(postgres::Connection& db, const auth::Owner& owner,
                                  const std::string& game_id);

// Where `owner` sits. A spectator is PERMISSION_DENIED.
absl::StatusOr<Seat> PlayersSeat(const Record& game, const auth::Owner& owner);

}  // namespace gridworks::game
