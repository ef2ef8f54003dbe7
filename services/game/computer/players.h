#pragma once

#include "services/game/board/waters.h"
#include "services/game/computer/odds.h"
#include "services/platform/base/random.h"

namespace gridworks::game {

// Chooses a cell that it has not fired at, while some ship is afloat. A player keeps no memory,
// and is shown no fleet.
using Player = Cell (*)(const Sightings& sightings, Random& random);

// Easy.
Cell FireAtRandom(const Sightings& sightings, Random& random);

// Normal: fires at random until it hits, then beside its hits, in line with them where it can.
Cell HuntAndTarget(const Sightings& sightings, Random& random);

// Hard: weighs the fleets that fit what it has been told, and plans its search.
Cell PlayTheOdds(const Sightings& sightings, Random& random);

// The cell outside `fired` with the highest score, none of which is negative. Ties fall at random.
Cell BestCell(const HeatMap& scores, Bitboard fired, Random& random);

}  // namespace gridworks::game
