#pragma once

#include "services/game/rules/rules.h"

namespace gridworks::game {

// The match as `viewer` may see it. This is the one place that decides which ships are hidden.
v1::Match ViewMatch(const stored::Match& match, Seat viewer);

}  // namespace gridworks::game
