#include "clients/loadgen/tally.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace gridworks::loadgen {

void Tally::Count(absl::Duration delay) {
  delays_ms.push_back(static_cast<float>(absl::ToDoubleMilliseconds(delay)));
}

void Tally::Fail(absl::string_view why) {
  if (failures++ == 0) first_failure = std::string(why);
}

void Tally::StartMeasuring() {
  delays_ms.clear();
  lost_grids = 0;
  watch_messages = 0;
}

nlohmann::json Tally::Report(absl::Duration elapsed) const {
  std::vector<float> sorted = delays_ms;
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  const auto percentile = [&](double percent) -> nlohmann::json {
    if (sorted.empty()) return nullptr;
    const auto rank = static_cast<size_t>(std::ceil(percent * count / 100));
    return std::round(static_cast<double>(sorted[rank - 1]) * 100) / 100;
  };
  return {
      {"count", sorted.size()},
      {"perSecond", count / absl::ToDoubleSeconds(elapsed)},
      {"delayMs",
       {{"p50", percentile(50)},
        {"p90", percentile(90)},
        {"p99", percentile(99)},
        {"max", percentile(100)}}},
      {"lostGrids", lost_grids},
      {"watchMessages", watch_messages},
      {"failures", failures},
      {"firstFailure", first_failure},
  };
}

}  // namespace gridworks::loadgen
