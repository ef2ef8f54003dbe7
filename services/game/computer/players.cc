#include "services/game/computer/players.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "services/game/computer/search.h"

namespace gridworks::game {
namespace {

// While finishing a ship, how much a shot's use to the search counts beside its chance of a hit.
constexpr double kSearchWeight = 2.5;

// Keeps a shot that is sure to hit from dividing by zero.
constexpr double kLeastCost = 0.01;

bool IsHit(const Sightings& sightings, int row, int column) {
  return row >= 0 && row < kBoardSide && column >= 0 && column < kBoardSide &&
         Has(sightings.open_hits, CellAt(row, column));
}

// The longest line of hits that a shot at `cell` would extend.
int LongestLineFrom(Cell cell, const Sightings& sightings) {
  int longest = 0;
  for (const auto& [down, right] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
    int steps = 1;
    while (IsHit(sightings, RowOf(cell) + (steps * down), ColumnOf(cell) + (steps * right)))
      ++steps;
    longest = std::max(longest, steps - 1);
  }
  return longest;
}

}  // namespace

Cell FireAtRandom(const Sightings& sightings, Random& random) {
  return BestCell(HeatMap{}, sightings.fired, random);
}

Cell HuntAndTarget(const Sightings& sightings, Random& random) {
  HeatMap scores{};
  for (Cell cell = 0; cell < kCellCount; ++cell) scores[cell] = LongestLineFrom(cell, sightings);
  return BestCell(scores, sightings.fired, random);
}

Cell PlayTheOdds(const Sightings& sightings, Random& random) {
  const std::vector<Berth> berths = WeighFleets(sightings, random);
  const HeatMap chances = HitChances(berths, sightings.fired);
  HeatMap search = SearchValues(berths, sightings);
  // The 17 hits must be made in any case, so only a miss is a cost.
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    search[cell] /= std::max(1 - chances[cell], kLeastCost);
  }
  if (sightings.open_hits == 0) return BestCell(search, sightings.fired, random);

  std::vector<Berth> damaged = berths;
  std::erase_if(damaged, [&](const Berth& berth) {
    return !Overlap(berth.placement.cells, sightings.open_hits);
  });
  HeatMap scores = HitChances(damaged, sightings.fired);
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    if (scores[cell] > 0) scores[cell] += kSearchWeight * search[cell];
  }
  return BestCell(scores, sightings.fired, random);
}

Cell BestCell(const HeatMap& scores, Bitboard fired, Random& random) {
  double best_score = 0;
  std::vector<Cell> best;
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    if (Has(fired, cell) || scores[cell] < best_score) continue;
    if (scores[cell] > best_score) best.clear();
    best_score = scores[cell];
    best.push_back(cell);
  }
  return best.at(random.Below(static_cast<int>(best.size())));
}

}  // namespace gridworks::game
