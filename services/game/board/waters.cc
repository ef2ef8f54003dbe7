#include "services/game/board/waters.h"

namespace gridworks::game {

Answer Waters::Fire(Cell cell) {
  sightings_.fired |= Bit(cell);
  const std::optional<int> ship = ShipAt(fleet_, cell);
  if (!ship) return {};

  sightings_.open_hits |= Bit(cell);
  const Bitboard hull = fleet_[*ship].cells;
  if (!Covers(sightings_.fired, hull)) return {.hit = true};

  sightings_.open_hits &= ~hull;
  sightings_.sunk[*ship] = true;
  return {.hit = true, .sunk_ship = ship};
}

}  // namespace gridworks::game
