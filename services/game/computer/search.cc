#include "services/game/computer/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace gridworks::game {
namespace {

// Tuned by play, on other seeds than the benchmark uses.
constexpr double kLengthDiscount = 0.5;
constexpr double kStripeBonus = 0.25;
constexpr double kStripeTolerance = 2;
constexpr int kBiddingRounds = 12;
constexpr double kBiddingWeight = 0.55;

// A berth of a ship that is not yet hit, and the worth of ruling it in or out.
struct Target {
  Placement placement;
  double worth = 0;
};

int ShortestAfloat(const Sightings& sightings) {
  int ship = kShipCount - 1;
  while (ship > 0 && sightings.sunk[ship]) --ship;
  return kShips[ship].length;
}

std::vector<Target> ListTargets(const std::vector<Berth>& berths, const Sightings& sightings) {
  double scale = 0;
  std::array<double, kBoardSide> weight_by_length{};
  for (int ship = 0; ship < kShipCount; ++ship) {
    const int length = kShips[ship].length;
    weight_by_length[length] = std::pow(kLengthDiscount, length);
    if (!sightings.sunk[ship]) scale += weight_by_length[length];
  }
  std::vector<Target> targets;
  for (const auto& [placement, chance] : berths) {
    if (Overlap(placement.cells, sightings.open_hits)) continue;
    targets.push_back(
        {.placement = placement, .worth = chance * weight_by_length[placement.length] / scale});
  }
  return targets;
}

// Every `length`th diagonal, rising or falling, meets every ship of that length: for 2, one colour
// of a chessboard. This favours the stripes that have the fewest cells still to fire at.
void FavourStripes(const std::vector<Target>& targets, int length, HeatMap& values) {
  const auto stripes_of = [length](Cell cell) {
    return std::array{(RowOf(cell) + ColumnOf(cell)) % length,
                      length + ((RowOf(cell) + kBoardSide - ColumnOf(cell)) % length)};
  };
  Bitboard unsearched = 0;
  for (const Target& target : targets) {
    if (target.placement.length == length) unsearched |= target.placement.cells;
  }
  std::vector<int> costs(size_t{2} * length);
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    for (const int stripe : stripes_of(cell)) costs[stripe] += Has(unsearched, cell) ? 1 : 0;
  }
  const int least = std::ranges::min(costs);
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    const auto [rising, falling] = stripes_of(cell);
    const int excess = std::min(costs[rising], costs[falling]) - least;
    values[cell] *=
        (1 + (kStripeBonus * std::exp(-excess / kStripeTolerance))) / (1 + kStripeBonus);
  }
}

// One shot settles a target, so its cells compete for it: each gets a share of its worth in
// proportion to its bid. Over some rounds, a cell whose work better cells would do anyway fades.
HeatMap Bid(const std::vector<Target>& targets, const HeatMap& bids) {
  HeatMap won{};
  for (const auto& [placement, worth] : targets) {
    double total = std::numeric_limits<float>::min();
    for (int i = 0; i < placement.length; ++i) total += bids[placement.cell(i)];
    const double rate = worth / total;
    for (int i = 0; i < placement.length; ++i) won[placement.cell(i)] += rate;
  }
  for (Cell cell = 0; cell < kCellCount; ++cell) won[cell] *= bids[cell];
  return won;
}

}  // namespace

HeatMap SearchValues(const std::vector<Berth>& berths, const Sightings& sightings) {
  const std::vector<Target> targets = ListTargets(berths, sightings);
  HeatMap values{};
  for (const auto& [placement, worth] : targets) {
    for (int i = 0; i < placement.length; ++i) values[placement.cell(i)] += worth;
  }
  FavourStripes(targets, ShortestAfloat(sightings), values);

  HeatMap won = values;
  for (int round = 0; round < kBiddingRounds; ++round) won = Bid(targets, won);
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    values[cell] = std::lerp(values[cell], won[cell], kBiddingWeight);
  }
  return values;
}

}  // namespace gridworks::game
