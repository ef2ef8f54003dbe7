#pragma once

#include <vector>

#include "services/game/board/waters.h"
#include "services/game/computer/odds.h"

namespace gridworks::game {

// How much a shot at each cell does to find the ships that are not yet hit, on the scale of a
// chance to hit.
//
// Firing where a hit is likeliest is short-sighted. A match lasts until the last ship is found,
// usually the shortest, and greedy shots leave gaps that each need a shot of their own. So these
// values favour short ships, and cells that would be part of a thrifty search of the whole board.
HeatMap SearchValues(const std::vector<Berth>& berths, const Sightings& sightings);

}  // namespace gridworks::game
