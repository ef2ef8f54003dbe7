#include "services/game/board/fleet.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/services/game/refusals.h"

namespace gridworks::game {
namespace {

std::vector<ShipDraft> TouchingShips() {
  return {{"Carrier", {"A1", "A2", "A3", "A4", "A5"}},
          {"Battleship", {"B1", "C1", "D1", "E1"}},
          {"Cruiser", {"B2", "B3", "B4"}},
          {"Submarine", {"H10", "I10", "J10"}},
          {"Destroyer", {"J8", "J9"}}};
}

std::vector<Bitboard> CellsOf(const std::vector<ShipDraft>& drafts) {
  const Fleet fleet = ParseFleet(drafts).value();
  std::vector<Bitboard> cells;
  for (const Placement& placement : fleet) cells.push_back(placement.cells);
  return cells;
}

absl::Status WithDestroyer(const ShipDraft& destroyer) {
  std::vector<ShipDraft> drafts = TouchingShips();
  drafts.back() = destroyer;
  return ParseFleet(drafts).status();
}

auto Invalid(const char* words) { return IsRefusal(absl::StatusCode::kInvalidArgument, words); }

TEST(FleetTest, TakesShipsAndCellsInAnyOrderAndCase) {
  std::vector<ShipDraft> drafts = TouchingShips();
  drafts[0] = {" CARRIER ", {"a5", "a1", "a3", "a2", "a4"}};
  std::ranges::reverse(drafts);
  EXPECT_TRUE(CellsOf(drafts) == CellsOf(TouchingShips()));
}

TEST(FleetTest, NamesAShipByItsLengthWhereTheNameIsLeftOut) {
  std::vector<ShipDraft> drafts = TouchingShips();
  for (const int ship : {0, 1, 3, 4}) drafts[ship].name.clear();
  std::ranges::reverse(drafts);
  EXPECT_TRUE(CellsOf(drafts) == CellsOf(TouchingShips()));
}

TEST(FleetTest, NamesTheShipThatLiesWrong) {
  EXPECT_THAT(WithDestroyer({"Destroyer", {"F5", "G6"}}), Invalid("Destroyer is bent"));
  EXPECT_THAT(WithDestroyer({"Destroyer", {"F5", "F7"}}), Invalid("has a gap"));
  EXPECT_THAT(WithDestroyer({"Destroyer", {"F10", "G1"}}), Invalid("Destroyer is bent"));
  EXPECT_THAT(WithDestroyer({"Destroyer", {"F5", "f5"}}), Invalid("lists F5 twice"));
  EXPECT_THAT(WithDestroyer({"Destroyer", {"F5"}}), Invalid("Destroyer needs 2 cells, not 1"));
  EXPECT_THAT(WithDestroyer({"Destroyer", {"F10", "F11"}}),
              Invalid(R"(Destroyer's cell "F11" is off the board)"));
  EXPECT_THAT(WithDestroyer({"Destroyer", {"A5", "A6"}}),
              Invalid("Destroyer overlaps the Carrier at A5"));
}

TEST(FleetTest, RefusesAnyOtherSetOfShips) {
  EXPECT_THAT(WithDestroyer({"Canoe", {"F5", "F6"}}), Invalid(R"("Canoe" is not the name)"));
  EXPECT_THAT(WithDestroyer({"Cruiser", {"F5", "F6", "F7"}}), Invalid("Cruiser is given twice"));
  EXPECT_THAT(WithDestroyer({"", {"F5", "F6", "F7"}}), Invalid("no further ship of length 3"));
  EXPECT_THAT(ParseFleet({TouchingShips()[0]}).status(), Invalid("5 are needed, not 1"));
}

Bitboard Occupied(const Fleet& fleet) {
  Bitboard cells = 0;
  for (const Placement& placement : fleet) cells |= placement.cells;
  return cells;
}

TEST(RandomFleetTest, IsLegalAndReachesEveryPlacement) {
  SeededRandom random(1);
  std::vector<Fleet> fleets(4000);
  for (Fleet& fleet : fleets) {
    fleet = RandomFleet(random);
    ASSERT_EQ(Count(Occupied(fleet)), 17);
  }
  for (int ship = 0; ship < kShipCount; ++ship) {
    EXPECT_EQ(std::ssize(AllPlacements(ship)), 2 * 10 * (11 - kShips[ship].length));
    for (const Placement& placement : AllPlacements(ship)) {
      EXPECT_TRUE(std::ranges::any_of(
          fleets, [&](const Fleet& fleet) { return fleet[ship].cells == placement.cells; }));
    }
  }
}

bool LiesAlongAnEdge(const Placement& placement) {
  const int line = placement.vertical() ? ColumnOf(placement.first) : RowOf(placement.first);
  return line == 0 || line == kBoardSide - 1;
}

// Fleets are uniform exactly if each ship is uniform over the places that the other four leave it.
// This is how many standard errors `ship` is from lying along an edge as often as that implies.
double EdgeBias(Fleet (*draw)(Random&), int ship) {
  SeededRandom random(2);
  double excess = 0;
  double variance = 0;
  for (int i = 0; i < 10'000; ++i) {
    const Fleet fleet = draw(random);
    const Bitboard others = Occupied(fleet) & ~fleet[ship].cells;
    double places = 0;
    double edges = 0;
    for (const Placement& placement : AllPlacements(ship)) {
      if (Overlap(placement.cells, others)) continue;
      ++places;
      if (LiesAlongAnEdge(placement)) ++edges;
    }
    const double chance = edges / places;
    excess += (LiesAlongAnEdge(fleet[ship]) ? 1 : 0) - chance;
    variance += chance * (1 - chance);
  }
  return std::abs(excess) / std::sqrt(variance);
}

TEST(RandomFleetTest, IsUniform) {
  for (int ship = 0; ship < kShipCount; ++ship) EXPECT_LT(EdgeBias(RandomFleet, ship), 4) << ship;
}

TEST(RandomFleetTest, TheSameMeasureCatchesRedrawingOneShip) {
  const auto ship_by_ship = [](Random& random) {
    Fleet fleet;
    for (int ship = 0; ship < kShipCount;) {
      const std::vector<Placement>& all = AllPlacements(ship);
      const Placement& placement = all[random.Below(static_cast<int>(all.size()))];
      if (!Overlap(placement.cells, Occupied(fleet))) fleet[ship++] = placement;
    }
    return fleet;
  };
  EXPECT_GT(EdgeBias(ship_by_ship, 0), 4);
}

}  // namespace
}  // namespace gridworks::game
