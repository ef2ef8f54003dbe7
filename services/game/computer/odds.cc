#include "services/game/computer/odds.h"

#include <algorithm>
#include <cstddef>

#include "services/game/computer/fleet_sampler.h"

namespace gridworks::game {
namespace {

// How likely one ship is to be in another's way.
class Footprint {
 public:
  explicit Footprint(const ShipOdds& ship) {
    for (const Berth& berth : ship.damaged) Add(berth);
    for (const Berth& berth : ship.clear) Add(berth);
  }

  // Two straight ships that overlap share one more cell than joints between cells, and two that do
  // not share neither. So cells less joints is the chance of an overlap.
  double ChanceOfClash(const Placement& placement) const {
    const HeatMap& joints = placement.vertical() ? joints_above_ : joints_left_;
    double chance = cells_[placement.first];
    for (int i = 1; i < placement.length; ++i) {
      chance += cells_[placement.cell(i)] - joints[placement.cell(i)];
    }
    return chance;
  }

 private:
  void Add(const Berth& berth) {
    const auto& [placement, chance] = berth;
    HeatMap& joints = placement.vertical() ? joints_above_ : joints_left_;
    cells_[placement.first] += chance;
    for (int i = 1; i < placement.length; ++i) {
      cells_[placement.cell(i)] += chance;
      joints[placement.cell(i)] += chance;
    }
  }

  HeatMap cells_{};
  HeatMap joints_above_{};
  HeatMap joints_left_{};
};

// Reweighs the clear berths of one ship by the share of fleets that leave each of them free. The
// other ships are taken one at a time: close to exact, and free of sampling's noise, which would
// drown the small differences between the best cells.
void MakeRoom(size_t ship, const std::vector<Footprint>& footprints, std::vector<Berth>& clear) {
  // Keeps every berth possible, whatever the sampler overlooked.
  constexpr double kLeastRoom = 1e-6;
  double before = 0;
  double after = 0;
  for (Berth& berth : clear) {
    before += berth.chance;
    for (size_t other = 0; other < footprints.size(); ++other) {
      if (other == ship) continue;
      berth.chance *= std::max(1 - footprints[other].ChanceOfClash(berth.placement), kLeastRoom);
    }
    after += berth.chance;
  }
  if (after == 0) return;
  for (Berth& berth : clear) berth.chance *= before / after;
}

}  // namespace

std::vector<Berth> WeighFleets(const Sightings& sightings, Random& random) {
  std::vector<ShipOdds> ships = SampleFleets(sightings, random);
  const std::vector<Footprint> footprints(ships.begin(), ships.end());
  std::vector<Berth> berths;
  for (size_t ship = 0; ship < ships.size(); ++ship) {
    auto& [damaged, clear] = ships[ship];
    MakeRoom(ship, footprints, clear);
    berths.insert(berths.end(), damaged.begin(), damaged.end());
    berths.insert(berths.end(), clear.begin(), clear.end());
  }
  std::erase_if(berths, [](const Berth& berth) { return berth.chance == 0; });
  return berths;
}

HeatMap HitChances(const std::vector<Berth>& berths, Bitboard fired) {
  HeatMap chances{};
  for (const auto& [placement, chance] : berths) {
    for (int i = 0; i < placement.length; ++i) chances[placement.cell(i)] += chance;
  }
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    // Each ship's odds are estimated apart, so their sum can stray past 1.
    chances[cell] = Has(fired, cell) ? 0 : std::min(chances[cell], 1.0);
  }
  return chances;
}

HeatMap SteadyHitChances(const Sightings& sightings) {
  SeededRandom random(0);
  return HitChances(WeighFleets(sightings, random), sightings.fired);
}

}  // namespace gridworks::game
