#include "services/grid/rules/cells.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <utility>

namespace gridworks::grid {
namespace {

constexpr uint64_t kLetters = 26;

// One draw makes a row, as a number of ten digits in base 26.
constexpr uint64_t kPossibleRows = [] {
  uint64_t rows = 1;
  for (int i = 0; i < kSide; ++i) rows *= kLetters;
  return rows;
}();

// Uniform over 0 to `bound` - 1. The standard library's distributions differ between its versions,
// and a room's replicas must agree.
uint64_t Draw(uint64_t bound, Random& random) {
  while (true) {
    const uint64_t word = random();
    if (word < Random::max() / bound * bound) return word % bound;
  }
}

}  // namespace

Cells RandomCells(const Bias& bias, Random& random) {
  Cells cells{};
  for (int row = 0; row < kSide; ++row) {
    uint64_t letters = Draw(kPossibleRows, random);
    for (int column = 0; column < kSide; ++column, letters /= kLetters) {
      cells[row * kSide + column] = U'a' + letters % kLetters;
    }
  }
  if (!bias.character()) return cells;

  // The first steps of a Fisher–Yates shuffle.
  std::array<uint8_t, kSide * kSide> positions{};
  std::iota(positions.begin(), positions.end(), 0);
  for (int i = 0; i < kBiasCells; ++i) {
    std::swap(positions[i], positions[i + Draw(kSide * kSide - i, random)]);
    cells[positions[i]] = *bias.character();
  }
  return cells;
}

int DigitForCount(int count) {
  assert(count > 0);
  const int divisor = (count + 8) / 9;
  return count / divisor;
}

std::string CodeAt(const Cells& cells, int second) {
  assert(second >= 0 && second < 60);
  const auto digit = [&](int row, int column) {
    const auto count = std::ranges::count(cells, cells[row * kSide + column]);
    return static_cast<char>('0' + DigitForCount(static_cast<int>(count)));
  };
  return {digit(second / 10, second % 10), digit(second % 10, second / 10)};
}

}  // namespace gridworks::grid
