#pragma once

#include <map>
#include <optional>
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

  // How long a match has waited for its next move, by `now`.
  absl::Duration Waited() const;

  // What is left at `now` of a match's limit, if one is running.
  std::optional<absl::Duration> TimeLeft() const;

  // Ends a match whose limit has passed, and says whether it did.
  bool TimeOutIfLate();

  // Makes `state` that of a change at `now`.
  void Stamp();

  std::string id;
  int version = 0;
  stored::State state;
  const Rules* rules = nullptr;
  std::map<Seat, auth::Owner> players;
  // Of the players who are users, where it is known.
  std::map<Seat, std::string> logins;
  absl::Time create_time;
  absl::Time update_time;
  // The database's clock at the read. Games run by it, so replicas' clocks need not agree.
  absl::Time now;
  // How long the service has been down by `now`, in all.
  absl::Duration downtime;
  // Whether a hint was given. It is kept apart from `state`, which GetHint must not change.
  bool hint_seen = false;
};

// The same whether a game never was, is gone or is someone else's.
absl::Status GameNotFound();

}  // namespace gridworks::game
