#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "services/game/board/cell.h"
#include "services/game/board/fleet.h"

namespace gridworks::game {

// All that a player has been told about the other's waters. The computer is given this and no
// more, so it cannot cheat.
struct Sightings {
  bool AllSunk() const { return std::ranges::all_of(sunk, std::identity()); }

  Bitboard fired = 0;
  // The hits on ships that are still afloat.
  Bitboard open_hits = 0;
  std::array<bool, kShipCount> sunk{};
};

// What a shot is told.
struct Answer {
  bool hit = false;
  std::optional<int> sunk_ship;
};

// A fleet under fire.
class Waters {
 public:
  explicit Waters(const Fleet& fleet) : fleet_(fleet) {}

  // `cell` has not been fired at yet.
  Answer Fire(Cell cell);

  const Sightings& sightings() const { return sightings_; }

 private:
  Fleet fleet_;
  Sightings sightings_;
};

}  // namespace gridworks::game
