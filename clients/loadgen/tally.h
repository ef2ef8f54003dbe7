#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace gridworks::loadgen {

// What all of a run's clients have seen.
struct Tally {
  // One grid or one answered call, and how late or slow it was.
  void Count(absl::Duration delay);

  // A wrong grid, a failed call or a dropped connection.
  void Fail(absl::string_view why);

  // Forgets the warm-up's figures. Its failures still count.
  void StartMeasuring();

  nlohmann::json Report(absl::Duration elapsed) const;

  int ready_clients = 0;
  std::vector<float> delays_ms;
  int64_t lost_grids = 0;
  int64_t watch_messages = 0;
  int64_t failures = 0;
  std::string first_failure;
};

}  // namespace gridworks::loadgen
