#pragma once

#include <vector>

#include "services/game/board/waters.h"
#include "services/game/computer/odds.h"
#include "services/platform/base/random.h"

namespace gridworks::game {

// Where one ship that is afloat may lie.
struct ShipOdds {
  // Over at least one open hit.
  std::vector<Berth> damaged;
  // In water that nobody has fired at.
  std::vector<Berth> clear;
};

// Finds out which ships the open hits belong to, and how those lie, by drawing whole fleets that
// fit `sightings`. What is left of each ship's chance is spread evenly over its clear berths.
std::vector<ShipOdds> SampleFleets(const Sightings& sightings, Random& random);

}  // namespace gridworks::game
