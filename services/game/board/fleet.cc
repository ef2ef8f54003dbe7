#include "services/game/board/fleet.h"

#include <iterator>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "services/game/board/quote.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"

namespace gridworks::game {
namespace {

using DraftsByShip = std::array<const ShipDraft*, kShipCount>;

template <typename... Parts>
absl::Status BadFleet(const Parts&... parts) {
  return BadField("ships", absl::StrCat(parts...));
}

absl::Status WrongShips(absl::string_view complaint) {
  return BadFleet(complaint,
                  "; a fleet is one Carrier (5 cells), Battleship (4), Cruiser (3), Submarine (3) "
                  "and Destroyer (2)");
}

absl::Status ClaimByName(const ShipDraft& draft, DraftsByShip& claims) {
  const std::optional<std::string> name = FoldCase(Trim(draft.name), kMaxWordBytes);
  for (int ship = 0; ship < kShipCount; ++ship) {
    if (name != FoldCase(kShips[ship].name, kMaxWordBytes)) continue;
    if (claims[ship] != nullptr) {
      return WrongShips(absl::StrCat("the ", kShips[ship].name, " is given twice"));
    }
    claims[ship] = &draft;
    return absl::OkStatus();
  }
  return WrongShips(absl::StrCat(Quote(draft.name), " is not the name of a ship"));
}

absl::Status ClaimByLength(const ShipDraft& draft, DraftsByShip& claims) {
  for (int ship = 0; ship < kShipCount; ++ship) {
    if (claims[ship] == nullptr && kShips[ship].length == std::ssize(draft.cells)) {
      claims[ship] = &draft;
      return absl::OkStatus();
    }
  }
  return WrongShips(absl::StrCat("there is no further ship of length ", draft.cells.size()));
}

absl::StatusOr<DraftsByShip> MatchToShips(const std::vector<ShipDraft>& drafts) {
  if (drafts.size() != kShipCount) {
    return WrongShips(absl::StrCat(kShipCount, " are needed, not ", drafts.size()));
  }
  DraftsByShip claims{};
  for (const ShipDraft& draft : drafts) {
    if (!Trim(draft.name).empty()) RETURN_IF_ERROR(ClaimByName(draft, claims));
  }
  for (const ShipDraft& draft : drafts) {
    if (Trim(draft.name).empty()) RETURN_IF_ERROR(ClaimByLength(draft, claims));
  }
  return claims;
}

absl::StatusOr<Placement> ParsePlacement(int ship, const std::vector<std::string>& cell_names) {
  const auto [name, length] = kShips[ship];
  if (std::ssize(cell_names) != length) {
    return BadFleet("the ", name, " needs ", length, " cells, not ", cell_names.size());
  }
  Bitboard cells = 0;
  for (const std::string& cell_name : cell_names) {
    const absl::StatusOr<Cell> cell = ParseCell(absl::StrCat("the ", name, "'s cell"), cell_name);
    if (!cell.ok()) return BadFleet(cell.status().message());
    if (Has(cells, *cell)) return BadFleet("the ", name, " lists ", CellName(*cell), " twice");
    cells |= Bit(*cell);
  }
  for (const Placement& placement : AllPlacements(ship)) {
    if (placement.cells == cells) return placement;
  }
  return BadFleet("the ", name, " is bent or has a gap; it must lie straight in one row or column");
}

std::vector<Placement> ListPlacements(int length) {
  std::vector<Placement> placements;
  for (Cell first = 0; first < kCellCount; ++first) {
    if (ColumnOf(first) + length <= kBoardSide) {
      placements.push_back(Placement::From(first, length, /*vertical=*/false));
    }
    if (RowOf(first) + length <= kBoardSide) {
      placements.push_back(Placement::From(first, length, /*vertical=*/true));
    }
  }
  return placements;
}

}  // namespace

Placement Placement::From(Cell first, int length, bool vertical) {
  Placement placement{.first = first, .step = vertical ? kBoardSide : 1, .length = length};
  for (int i = 0; i < length; ++i) placement.cells |= Bit(placement.cell(i));
  return placement;
}

const std::vector<Placement>& AllPlacements(int ship) {
  static const auto kPlacements = [] {
    std::array<std::vector<Placement>, kShipCount> placements;
    for (int i = 0; i < kShipCount; ++i) placements[i] = ListPlacements(kShips[i].length);
    return placements;
  }();
  return kPlacements[ship];
}

Fleet RandomFleet(Random& random) {
  // A clash discards the whole fleet. Moving only the ship that clashed would favour the fleets
  // whose first ships leave little room. Two draws in five succeed.
  while (true) {
    Fleet fleet;
    Bitboard taken = 0;
    bool clash = false;
    for (int ship = 0; ship < kShipCount; ++ship) {
      const std::vector<Placement>& placements = AllPlacements(ship);
      fleet[ship] = placements[random.Below(static_cast<int>(placements.size()))];
      clash = clash || Overlap(taken, fleet[ship].cells);
      taken |= fleet[ship].cells;
    }
    if (!clash) return fleet;
  }
}

std::optional<int> ShipAt(const Fleet& fleet, Cell cell) {
  for (int ship = 0; ship < kShipCount; ++ship) {
    if (Has(fleet[ship].cells, cell)) return ship;
  }
  return std::nullopt;
}

absl::StatusOr<Fleet> ParseFleet(const std::vector<ShipDraft>& drafts) {
  ASSIGN_OR_RETURN(const DraftsByShip claims, MatchToShips(drafts));
  Fleet fleet;
  for (int ship = 0; ship < kShipCount; ++ship) {
    ASSIGN_OR_RETURN(fleet[ship], ParsePlacement(ship, claims[ship]->cells));
    for (int other = 0; other < ship; ++other) {
      if (const Bitboard shared = fleet[ship].cells & fleet[other].cells; shared != 0) {
        return BadFleet("the ", kShips[ship].name, " overlaps the ", kShips[other].name, " at ",
                        CellName(First(shared)));
      }
    }
  }
  return fleet;
}

}  // namespace gridworks::game
