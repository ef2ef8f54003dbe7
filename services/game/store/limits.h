#pragma once

#include "absl/time/time.h"

namespace gridworks::game {

// Years of daily matches, and still few enough to count at every creation.
inline constexpr int kMaxGamesPerOwner = 1000;

// Anyone can be any number of guests, so they also share one limit. A match between two guests
// counts twice.
inline constexpr int kMaxGuestGames = 100'000;

// A move's request id is remembered for this many versions of its game. A retry comes within a few.
inline constexpr int kMoveIdsKept = 1000;

// Open FindOpponent calls on one replica. Two people who wait are paired at once, so a crowd is a
// burst, or one person many times over.
inline constexpr int kMaxSeekers = 1000;
inline constexpr int kMaxSeekersPerOwner = 8;

// How long a guest keeps a game in which nothing happens.
inline constexpr absl::Duration kGuestGameLife = absl::Hours(30 * 24);

}  // namespace gridworks::game
