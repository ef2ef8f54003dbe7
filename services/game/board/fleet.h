#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/game/board/cell.h"
#include "services/platform/base/random.h"

namespace gridworks::game {

struct ShipClass {
  absl::string_view name;
  int length = 0;
};

// Longest first. Everywhere, in stored games too, a ship is known by its index here.
inline constexpr int kShipCount = 5;
inline constexpr std::array<ShipClass, kShipCount> kShips = {
    {{"Carrier", 5}, {"Battleship", 4}, {"Cruiser", 3}, {"Submarine", 3}, {"Destroyer", 2}}};

// Where one ship lies: a straight run of cells.
struct Placement {
  static Placement From(Cell first, int length, bool vertical);

  Cell cell(int index) const { return first + (index * step); }
  bool vertical() const { return step == kBoardSide; }

  Bitboard cells = 0;
  Cell first = 0;
  int step = 0;
  int length = 0;
};

// Every way in which `ship` fits on an empty board.
const std::vector<Placement>& AllPlacements(int ship);

// One placement for each of kShips, none overlapping.
using Fleet = std::array<Placement, kShipCount>;

// Every legal fleet is as likely as any other.
Fleet RandomFleet(Random& random);

// The ship that lies on `cell`, if any.
std::optional<int> ShipAt(const Fleet& fleet, Cell cell);

// A ship as a player describes it.
struct ShipDraft {
  // In any letter case. When empty, the ship is the first unclaimed one of its length.
  std::string name;
  // In any order.
  std::vector<std::string> cells;
};

// Takes the ships in any order. An error is INVALID_ARGUMENT and names the ship at fault.
absl::StatusOr<Fleet> ParseFleet(const std::vector<ShipDraft>& drafts);

}  // namespace gridworks::game
