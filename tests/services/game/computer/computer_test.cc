#include <initializer_list>
#include <numeric>

#include "gmock/gmock.h"
#include "services/game/computer/odds.h"
#include "services/game/computer/players.h"

namespace gridworks::game {
namespace {

using ::testing::AnyOf;
using ::testing::DoubleNear;
using ::testing::Pointwise;

Cell At(const char* name) { return ParseCell("cell", name).value(); }

Sightings After(std::initializer_list<const char*> shots) {
  Waters waters(ParseFleet({{"", {"A1", "A2", "A3", "A4", "A5"}},
                            {"", {"C1", "C2", "C3", "C4"}},
                            {"", {"E5", "E6", "E7"}},
                            {"", {"F6", "G6", "H6"}},
                            {"", {"J9", "J10"}}})
                    .value());
  for (const char* shot : shots) waters.Fire(At(shot));
  return waters.sightings();
}

// Counts every fleet that fits, the slow way.
void CountFleets(const Sightings& sightings, int ship, Bitboard taken, HeatMap& counts,
                 double& total) {
  if (ship == kShipCount) {
    if (!Covers(taken, sightings.open_hits)) return;
    ++total;
    for (Bitboard left = taken & ~sightings.fired; left != 0; left &= left - 1) {
      ++counts[First(left)];
    }
  } else if (sightings.sunk[ship]) {
    CountFleets(sightings, ship + 1, taken, counts, total);
  } else {
    for (const Placement& placement : AllPlacements(ship)) {
      if (Overlap(placement.cells, taken | (sightings.fired & ~sightings.open_hits))) continue;
      if (Covers(sightings.fired, placement.cells)) continue;
      CountFleets(sightings, ship + 1, taken | placement.cells, counts, total);
    }
  }
}

HeatMap ExactChances(const Sightings& sightings) {
  HeatMap chances{};
  double total = 0;
  CountFleets(sightings, 0, 0, chances, total);
  for (double& chance : chances) chance /= total;
  return chances;
}

HeatMap MeanEstimate(const Sightings& sightings, int runs) {
  SeededRandom random(1);
  HeatMap mean{};
  for (int run = 0; run < runs; ++run) {
    const HeatMap chances = HitChances(WeighFleets(sightings, random), sightings.fired);
    for (Cell cell = 0; cell < kCellCount; ++cell) mean[cell] += chances[cell] / runs;
  }
  return mean;
}

TEST(OddsTest, AgreeWithCountingEveryFleet) {
  // Three ships are left, and the hits may belong to one, two or three of them.
  const Sightings sightings = After({"A1", "A2", "A3", "A4", "A5", "C1", "C2", "C3", "C4", "E6",
                                     "F6", "E7", "D6", "B8", "H2", "G8", "I4"});
  EXPECT_THAT(MeanEstimate(sightings, 50), Pointwise(DoubleNear(0.015), ExactChances(sightings)));
}

TEST(OddsTest, AreExactForTheLastShip) {
  const Sightings sightings = After({"A1", "A2", "A3", "A4", "A5", "C1", "C2", "C3", "C4", "E5",
                                     "E6", "E7", "J9", "J10", "F6", "F4"});
  EXPECT_THAT(MeanEstimate(sightings, 1), Pointwise(DoubleNear(1e-9), ExactChances(sightings)));
}

TEST(OddsTest, AddUpToTheCellsLeftToHitInAnyPosition) {
  SeededRandom random(3);
  for (int game = 0; game < 3; ++game) {
    // Random fire leaves many ships damaged at once, which is the hardest case to sample.
    Waters waters(RandomFleet(random));
    for (int left = 17; left > 0;) {
      const Sightings& sightings = waters.sightings();
      const HeatMap chances = HitChances(WeighFleets(sightings, random), sightings.fired);
      ASSERT_NEAR(std::reduce(chances.begin(), chances.end()), left, 0.5);
      if (waters.Fire(FireAtRandom(sightings, random)).hit) --left;
    }
  }
}

double MeanShots(Player player, int games) {
  SeededRandom fleets(4);
  SeededRandom random(5);
  double shots = 0;
  for (int game = 0; game < games; ++game) {
    for (Waters waters(RandomFleet(fleets)); !waters.sightings().AllSunk(); ++shots) {
      const Cell cell = player(waters.sightings(), random);
      EXPECT_FALSE(Has(waters.sightings().fired, cell));
      waters.Fire(cell);
    }
  }
  return shots / games;
}

TEST(PlayersTest, EachLevelNeedsFewerShotsAndRepeatsNone) {
  EXPECT_NEAR(MeanShots(FireAtRandom, 100), 95.4, 2);
  EXPECT_NEAR(MeanShots(HuntAndTarget, 100), 60, 7);
  EXPECT_NEAR(MeanShots(PlayTheOdds, 25), 44, 6);
}

TEST(PlayersTest, NormalAndHardFollowUpAHitAndThenItsLine) {
  SeededRandom random(6);
  for (const Player player : {HuntAndTarget, PlayTheOdds}) {
    EXPECT_THAT(CellName(player(After({"J10"}), random)), AnyOf("J9", "I10"));
    EXPECT_THAT(CellName(player(After({"C2", "C3"}), random)), AnyOf("C1", "C4"));
  }
}

}  // namespace
}  // namespace gridworks::game
