#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/game/rules/rules.h"
#include "services/platform/auth/owner.h"

namespace gridworks::game {

// A game as it was read. It holds secrets: only ViewFor() may turn it into a message.
struct Record {
  // Where `owner` sits, or kSpectator. NOT_FOUND if the game is not theirs to see.
  absl::StatusOr<Seat> SeatOf(const auth::Owner& owner) const;

  // The same, but a spectator is PERMISSION_DENIED.
  absl::StatusOr<Seat> PlayersSeat(const auth::Owner& owner) const;

  // The game as `viewer` may see it at `now`, or NOT_FOUND.
  absl::StatusOr<v1::Game> ViewFor(const auth::Owner& viewer) const;

  std::string id;
  int version = 0;
  stored::State state;
  const Rules* rules = nullptr;
  std::map<Seat, auth::Owner> players;
  absl::Time create_time;
  absl::Time update_time;
  // The database's clock at the read. Games run by it, so replicas' clocks need not agree.
  absl::Time now;
};

// The same whether a game never was, is gone or is someone else's.
absl::Status GameNotFound();

}  // namespace gridworks::game
