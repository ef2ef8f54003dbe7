#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "clients/loadgen/tally.h"
#include "services/platform/loop/main_loop.h"

namespace gridworks::loadgen {

// One simulated user. It sets to work when it is made, and adds itself to the tally's
// `ready_clients` once it has been served.
class Client {
 public:
  virtual ~Client() = default;

  // Adds to the tally whatever it is still waiting for and should have had by now.
  virtual void CountOverdue() {}
};

struct Plan {
  int clients = 0;
  // Clients start evenly over this time.
  absl::Duration ramp;
  // The ramp waits while this many clients have started and not yet been served.
  int most_waiting = std::numeric_limits<int>::max();
  // From when all are ready until the measurement starts. The load lasts as long again after the
  // measurement, so that several generators can measure side by side.
  absl::Duration margin;
  absl::Duration duration;
  // Processes on this machine whose CPU time and memory to report.
  std::vector<int> server_pids;
};

// Runs the loop through a whole plan, with progress on standard error, and returns the report.
absl::StatusOr<nlohmann::json> Run(const Plan& plan, MainLoop& loop, Tally& tally,
                                   const std::function<std::unique_ptr<Client>(int index)>& make);

}  // namespace gridworks::loadgen
