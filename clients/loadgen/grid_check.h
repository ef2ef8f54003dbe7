#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "gridworks/grid/v1/grid.pb.h"

// What a client can check of the grids that it receives. None of the service's code is used, so
// that a mistake there is not repeated here.

namespace gridworks::loadgen {

absl::Time MadeAt(const grid::v1::Grid& grid);

// Checks the shape, the cells, the code and that there is a seal. `bias` is ASCII, or empty.
absl::Status CheckGrid(const grid::v1::Grid& grid, absl::string_view bias);

// When one stream's grids are due: every 2 s, counted from the first.
class Cadence {
 public:
  struct Beat {
    absl::Time due;
    // Grids that should have come between the last one and this.
    int skipped = 0;
  };

  // The beat of the next grid, which was made at `made`.
  Beat Next(absl::Time made);

  // How many grids are a whole period overdue.
  int Overdue(absl::Time now) const;

  // After a pause, the next grid starts a new count.
  void Restart() { due_.reset(); }

 private:
  std::optional<absl::Time> due_;
};

}  // namespace gridworks::loadgen
