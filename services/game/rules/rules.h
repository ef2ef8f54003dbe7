#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "gridworks/game/v1/game.pb.h"
#include "services/game/rules/stored.pb.h"
#include "services/platform/base/random.h"

namespace gridworks::game {

// Where someone sits in a game. Whoever starts a game has its first seat.
using Seat = v1::Seat;
inline constexpr Seat kSpectator = v1::SEAT_UNSPECIFIED;

// All that a move may depend on, besides the game and the move itself.
struct Turn {
  Seat seat = v1::SEAT_FIRST;
  absl::Time now;
  Random& random;
  // How long a match has waited for this move.
  absl::Duration waited;
};

// One kind of game. Its functions are pure: time and randomness come in as arguments. Each takes
// only requests to create its own kind, and only states that it made.
class Rules {
 public:
  virtual ~Rules() = default;

  virtual absl::StatusOr<stored::State> Create(const v1::CreateGameRequest& request,
                                               Random& random) const = 0;

  // Applies a move, or says why not and leaves `state` alone.
  virtual absl::Status Play(const v1::PlayMoveRequest& move, const Turn& turn,
                            stored::State& state) const = 0;

  // Fills in what `viewer` may see at `now`. Nothing else turns a stored game into a message.
  virtual void Show(const stored::State& state, Seat viewer, absl::Time now,
                    v1::Game& game) const = 0;

  // The first time after `now` at which Show() changes without a move.
  virtual std::optional<absl::Time> NextChange(const stored::State& /*state*/,
                                               absl::Time /*now*/) const {
    return std::nullopt;
  }

  // Whether anyone who knows the game's id may watch it.
  virtual bool AllowsSpectators(const stored::State& /*state*/) const { return false; }

  // The player in `seat` has gone for good, while another stays.
  virtual void Leave(Seat /*seat*/, stored::State& /*state*/) const {}
};

// The error for a move that is missing, or that `game` does not have among its `moves`.
absl::Status NotAMoveOf(absl::string_view game, absl::string_view moves,
                        const v1::PlayMoveRequest& move);

}  // namespace gridworks::game
