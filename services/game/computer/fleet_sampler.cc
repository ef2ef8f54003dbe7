#include "services/game/computer/fleet_sampler.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <utility>

// There can be billions of fleets to list, so this is importance sampling: draw a fleet that fits,
// hits first, and weigh it by one over the chance of that draw. Then lift each damaged ship in
// turn, and share the weight among all the places where the others let it go back. That last step
// (Rao-Blackwellization) makes one fleet speak for many.

namespace gridworks::game {
namespace {

constexpr int kFleetsWanted = 400;

// Bounds the work on a crowded board, where most draws end in a clash.
constexpr int kMaxDraws = 4000;

// Roughly how much likelier a ship is to cover a hit than to leave it to another ship. It steers
// the draws; the weights undo it.
constexpr double kPullOfAHit = 8;

struct ShipAfloat {
  // Until the end, a damaged berth's chance is the weight that it has gathered.
  ShipOdds odds;
  double clear_weight = 0;
  // How strongly a draw favours each damaged berth.
  std::vector<double> pulls;
  // Where the current draw put the ship, or 0.
  Bitboard drawn = 0;
};

ShipAfloat ListBerths(int index, const Sightings& sightings) {
  const Bitboard empty_or_wrecked = sightings.fired & ~sightings.open_hits;
  ShipAfloat ship;
  for (const Placement& placement : AllPlacements(index)) {
    // A ship that lay on hits alone would have been reported sunk.
    if (Overlap(placement.cells, empty_or_wrecked) || Covers(sightings.fired, placement.cells)) {
      continue;
    }
    const bool damaged = Overlap(placement.cells, sightings.open_hits);
    (damaged ? ship.odds.damaged : ship.odds.clear).push_back({.placement = placement});
  }
  for (const Berth& berth : ship.odds.damaged) {
    ship.pulls.push_back(std::pow(kPullOfAHit, Count(berth.placement.cells & sightings.open_hits)) /
                         static_cast<double>(ship.odds.clear.size() + 1));
  }
  return ship;
}

// Turns weights into chances.
ShipOdds Settle(ShipAfloat ship) {
  auto& [damaged, clear] = ship.odds;
  double total = ship.clear_weight;
  for (const Berth& berth : damaged) total += berth.chance;
  // With no fleet drawn, all that is known is where the ship fits alone.
  const double even = 1 / static_cast<double>(damaged.size() + clear.size());
  for (Berth& berth : damaged) berth.chance = total == 0 ? even : berth.chance / total;
  for (Berth& berth : clear) {
    berth.chance =
        total == 0 ? even : ship.clear_weight / total / static_cast<double>(clear.size());
  }
  return std::move(ship.odds);
}

class Sampler {
 public:
  Sampler(const Sightings& sightings, Random& random)
      : hits_(sightings.open_hits), random_(random) {
    for (int ship = 0; ship < kShipCount; ++ship) {
      if (!sightings.sunk[ship]) ships_.push_back(ListBerths(ship, sightings));
    }
  }

  std::vector<ShipOdds> Run() && {
    // A last ship has no others to depend on, so one fleet gives its exact odds.
    int wanted = ships_.size() == 1 ? 1 : kFleetsWanted;
    for (int draw = 0; hits_ != 0 && wanted > 0 && draw < kMaxDraws; ++draw) {
      const double weight = DrawFleet();
      if (weight == 0) continue;
      --wanted;
      for (ShipAfloat& ship : ships_) Credit(ship, weight);
    }
    std::vector<ShipOdds> odds;
    odds.reserve(ships_.size());
    for (ShipAfloat& ship : ships_) odds.push_back(Settle(std::move(ship)));
    return odds;
  }

 private:
  struct Choice {
    ShipAfloat* ship;
    Bitboard cells;
    double pull;
  };

  // This and its two steps return one over the chance of what they drew, or 0 at a dead end.
  double DrawFleet() {
    taken_ = 0;
    for (ShipAfloat& ship : ships_) ship.drawn = 0;
    double weight = 1;
    while (weight > 0 && !Covers(taken_, hits_)) weight *= DrawOverHit(First(hits_ & ~taken_));
    for (ShipAfloat& ship : ships_) {
      if (weight > 0 && ship.drawn == 0) weight *= DrawInClearWater(ship);
    }
    return weight;
  }

  double DrawOverHit(Cell hit) {
    choices_.clear();
    double total = 0;
    for (ShipAfloat& ship : ships_) {
      if (ship.drawn != 0) continue;
      for (size_t i = 0; i < ship.pulls.size(); ++i) {
        const Bitboard cells = ship.odds.damaged[i].placement.cells;
        if (!Has(cells, hit) || Overlap(cells, taken_)) continue;
        choices_.push_back({.ship = &ship, .cells = cells, .pull = ship.pulls[i]});
        total += ship.pulls[i];
      }
    }
    if (choices_.empty()) return 0;

    double spin = std::uniform_real_distribution<double>(0, total)(random_);
    auto choice = choices_.begin();
    for (; choice + 1 != choices_.end() && spin >= choice->pull; ++choice) spin -= choice->pull;
    choice->ship->drawn = choice->cells;
    taken_ |= choice->cells;
    return total / choice->pull;
  }

  double DrawInClearWater(ShipAfloat& ship) {
    const int count = static_cast<int>(ship.odds.clear.size());
    if (count == 0) return 0;
    ship.drawn = ship.odds.clear[random_.Below(count)].placement.cells;
    if (Overlap(ship.drawn, taken_)) return 0;
    taken_ |= ship.drawn;
    return count;
  }

  // Shares `weight` among the berths of `ship` that complete the rest of the drawn fleet.
  void Credit(ShipAfloat& ship, double weight) const {
    const Bitboard own_hits = ship.drawn & hits_;
    if (own_hits == 0) {
      ship.clear_weight += weight;
      return;
    }
    const Bitboard others = taken_ & ~ship.drawn;
    const auto fits = [&](const Berth& berth) {
      return (berth.placement.cells & (others | own_hits)) == own_hits;
    };
    const auto count = static_cast<double>(std::ranges::count_if(ship.odds.damaged, fits));
    for (Berth& berth : ship.odds.damaged) {
      if (fits(berth)) berth.chance += weight / count;
    }
  }

  Bitboard hits_;
  Random& random_;
  std::vector<ShipAfloat> ships_;
  // The cells of the current draw.
  Bitboard taken_ = 0;
  std::vector<Choice> choices_;
};

}  // namespace

std::vector<ShipOdds> SampleFleets(const Sightings& sightings, Random& random) {
  return Sampler(sightings, random).Run();
}

}  // namespace gridworks::game
