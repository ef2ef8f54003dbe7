// Plays each level of the computer, and a plain density player, against the same uniform fleets.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "services/game/computer/players.h"

ABSL_FLAG(int, games, 20'000, "How many fleets each player sinks");
ABSL_FLAG(uint64_t, seed, 1, "Decides the fleets and the players' choices");

namespace gridworks::game {
namespace {

// The usual strong player, as a yardstick: counts the placements of each ship through each cell,
// ignoring the other ships. Placements over hits count far more, so it finishes what it finds.
Cell FireByDensity(const Sightings& sightings, Random& random) {
  constexpr double kWeightOfAHit = 100;
  HeatMap density{};
  for (int ship = 0; ship < kShipCount; ++ship) {
    if (sightings.sunk[ship]) continue;
    for (const Placement& placement : AllPlacements(ship)) {
      if (Overlap(placement.cells, sightings.fired & ~sightings.open_hits)) continue;
      const Bitboard hits = placement.cells & sightings.open_hits;
      const double weight = hits == 0 ? 1 : std::pow(kWeightOfAHit, Count(hits));
      for (int i = 0; i < placement.length; ++i) density[placement.cell(i)] += weight;
    }
  }
  return BestCell(density, sightings.fired, random);
}

// Processor time, which other work on the machine does not inflate.
absl::Duration ThreadTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return absl::DurationFromTimespec(time);
}

struct Results {
  // For each fleet.
  std::vector<double> shots;
  absl::Duration mean_move;
  absl::Duration slowest_move;
};

Results SinkAll(Player player, const std::vector<Fleet>& fleets, uint64_t seed) {
  SeededRandom random(seed);
  Results results;
  absl::Duration total;
  int64_t moves = 0;
  for (const Fleet& fleet : fleets) {
    Waters waters(fleet);
    for (; !waters.sightings().AllSunk(); ++moves) {
      const absl::Duration start = ThreadTime();
      const Cell cell = player(waters.sightings(), random);
      const absl::Duration elapsed = ThreadTime() - start;
      total += elapsed;
      results.slowest_move = std::max(results.slowest_move, elapsed);
      waters.Fire(cell);
    }
    results.shots.push_back(Count(waters.sightings().fired));
  }
  results.mean_move = total / moves;
  return results;
}

struct Estimate {
  double mean = 0;
  double standard_error = 0;
};

Estimate EstimateMean(const std::vector<double>& samples) {
  const auto count = static_cast<double>(samples.size());
  double mean = 0;
  for (const double sample : samples) mean += sample / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return {.mean = mean, .standard_error = std::sqrt(squares / (count - 1) / count)};
}

Results Report(absl::string_view name, Player player, const std::vector<Fleet>& fleets,
               uint64_t seed) {
  Results results = SinkAll(player, fleets, seed);
  const Estimate shots = EstimateMean(results.shots);
  absl::PrintF("| %-7s | %10.2f | %14.2f | %14.3f | %17.3f |\n", name, shots.mean,
               shots.standard_error, absl::ToDoubleMilliseconds(results.mean_move),
               absl::ToDoubleMilliseconds(results.slowest_move));
  std::fflush(stdout);
  return results;
}

void Run(int games, uint64_t seed) {
  SeededRandom random(seed);
  std::vector<Fleet> fleets(games);
  for (Fleet& fleet : fleets) fleet = RandomFleet(random);

  absl::PrintF("Shots to sink a uniform fleet, over %d games from seed %d\n\n", games, seed);
  absl::PrintF("| Player  | Mean shots | Standard error | Mean move (ms) | Slowest move (ms) |\n");
  absl::PrintF("| ------- | ---------: | -------------: | -------------: | ----------------: |\n");
  Report("Easy", FireAtRandom, fleets, random());
  Report("Normal", HuntAndTarget, fleets, random());
  const Results density = Report("Density", FireByDensity, fleets, random());
  const Results hard = Report("Hard", PlayTheOdds, fleets, random());

  std::vector<double> saved(games);
  for (int game = 0; game < games; ++game) saved[game] = density.shots[game] - hard.shots[game];
  const Estimate saving = EstimateMean(saved);
  absl::PrintF(
      "\nFleet by fleet, Hard needs %.2f fewer shots than Density (standard error %.2f).\n",
      saving.mean, saving.standard_error);
}

}  // namespace
}  // namespace gridworks::game

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage("Measures the Battleship computer. Flags: --games=N --seed=N");
  const bool stray_arguments = absl::ParseCommandLine(argc, argv).size() > 1;
  const int games = absl::GetFlag(FLAGS_games);
  if (stray_arguments || games < 2 || games > 1'000'000) {
    absl::FPrintF(stderr, "usage: gridworks-bot-bench [--games=N (2 to 1000000)] [--seed=N]\n");
    return 2;
  }
  gridworks::game::Run(games, absl::GetFlag(FLAGS_seed));
  return 0;
}
