#include "clients/loadgen/grid_check.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"

namespace gridworks::loadgen {
namespace {

constexpr int kSide = 10;
constexpr int kBiasCells = 20;
constexpr absl::Duration kPeriod = absl::Seconds(2);

// The first grid, which sets the beat, may itself have been stamped a little after its time.
constexpr absl::Duration kTolerance = absl::Milliseconds(100);

char Digit(const std::string& cells, int row, int column) {
  const auto count = std::ranges::count(cells, cells[(row * kSide) + column]);
  int64_t divisor = 1;
  while (count > 9 * divisor) ++divisor;
  return static_cast<char>('0' + (count / divisor));
}

int WholePeriods(absl::Duration duration) {
  return std::max(0, static_cast<int>(duration / kPeriod));
}

}  // namespace

absl::Time MadeAt(const grid::v1::Grid& grid) {
  return absl::FromUnixSeconds(grid.generate_time().seconds()) +
         absl::Nanoseconds(grid.generate_time().nanos());
}

absl::Status CheckGrid(const grid::v1::Grid& grid, absl::string_view bias) {
  if (grid.rows_size() != kSide) return absl::DataLossError("a grid does not have ten rows");
  std::string cells;
  for (const std::string& row : grid.rows()) {
    if (row.size() != kSide) return absl::DataLossError("a row does not have ten cells");
    cells += row;
  }
  if (grid.bias() != bias) return absl::DataLossError("a grid does not have its stream's bias");
  if (!bias.empty() && std::ranges::count(cells, bias.front()) < kBiasCells) {
    return absl::DataLossError("a grid has under 20 cells of its bias");
  }
  const auto is_allowed = [&](char cell) {
    return absl::ascii_islower(cell) || (!bias.empty() && cell == bias.front());
  };
  if (!std::ranges::all_of(cells, is_allowed)) {
    return absl::DataLossError("a cell is neither a letter nor the bias");
  }
  const int second = absl::ToCivilSecond(MadeAt(grid), absl::UTCTimeZone()).second();
  const std::string code = {Digit(cells, second / 10, second % 10),
                            Digit(cells, second % 10, second / 10)};
  if (grid.code() != code) return absl::DataLossError("a grid has the wrong code");
  if (grid.seal().empty()) return absl::DataLossError("a grid has no seal");
  return absl::OkStatus();
}

Cadence::Beat Cadence::Next(absl::Time made) {
  const absl::Time expected = due_.value_or(made);
  const int skipped = WholePeriods(made - expected + kTolerance);
  const absl::Time due = expected + skipped * kPeriod;
  due_ = due + kPeriod;
  return {.due = due, .skipped = skipped};
}

int Cadence::Overdue(absl::Time now) const { return due_ ? WholePeriods(now - *due_) : 0; }

}  // namespace gridworks::loadgen
