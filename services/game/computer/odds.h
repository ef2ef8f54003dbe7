#pragma once

#include <array>
#include <vector>

#include "services/game/board/cell.h"
#include "services/game/board/fleet.h"
#include "services/game/board/waters.h"
#include "services/platform/base/random.h"

namespace gridworks::game {

// A number for each cell.
using HeatMap = std::array<double, kCellCount>;

// Somewhere a ship may lie, and the chance that it does.
struct Berth {
  Placement placement;
  double chance = 0;
};

// The berths of every ship afloat; one ship's chances add up to 1. They are estimated from whole
// fleets that fit `sightings`, taking all such fleets to be equally likely. The work is bounded.
std::vector<Berth> WeighFleets(const Sightings& sightings, Random& random);

// The chance that a shot at each cell hits; 0 in `fired`.
HeatMap HitChances(const std::vector<Berth>& berths, Bitboard fired);

// Both steps, with a fixed seed: the same sightings always give the same chances.
HeatMap SteadyHitChances(const Sightings& sightings);

}  // namespace gridworks::game
