#include "services/grid/rules/cells.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

namespace gridworks::grid {
namespace {

// The rule as it is worded: try each divisor in turn.
int DigitByTrial(int count) {
  int divisor = 1;
  while (static_cast<double>(count) / divisor > 9) ++divisor;
  return count / divisor;
}

double ChiSquared(const std::vector<int>& observed, double expected) {
  double sum = 0;
  for (const int count : observed) sum += (count - expected) * (count - expected) / expected;
  return sum;
}

TEST(DigitForCount, DividesByTheSmallestNumberThatFits) {
  for (int count = 1; count <= 100; ++count) {
    EXPECT_EQ(DigitForCount(count), DigitByTrial(count)) << count;
  }
  for (const auto& [count, digit] :
       std::map<int, int>{{9, 9}, {10, 5}, {11, 5}, {19, 6}, {20, 6}, {23, 7}, {28, 7}, {100, 8}}) {
    EXPECT_EQ(DigitForCount(count), digit) << count;
  }
}

TEST(CodeAt, ReadsRowBeforeColumn) {
  Cells cells;
  cells.fill(U'a');
  std::ranges::copy(std::u32string(U"vvvvvvaaaa"), cells.begin());
  std::ranges::copy(std::u32string(U"aaaaaavaaa"), cells.begin() + 30);
  std::ranges::copy(std::u32string(U"ccccccccca"), cells.begin() + 60);
  EXPECT_EQ(CodeAt(cells, 36), "79");
}

RC_GTEST_PROP(CodeAt, CountsTheTwoCellsAtEverySecond, (uint64_t seed, bool biased)) {
  SeededRandom random(seed);
  const Cells cells = RandomCells(*Bias::Parse(biased ? "x" : ""), random);
  std::map<char32_t, int> counts;
  for (const char32_t cell : cells) ++counts[cell];
  for (int tens = 0; tens < 6; ++tens) {
    for (int ones = 0; ones < 10; ++ones) {
      const int first = DigitByTrial(counts[cells[tens * 10 + ones]]);
      const int second = DigitByTrial(counts[cells[ones * 10 + tens]]);
      RC_ASSERT(CodeAt(cells, tens * 10 + ones) == std::to_string(first * 10 + second));
    }
  }
}

RC_GTEST_PROP(RandomCells, ABiasFillsTwentyCellsAndLeavesTheRestRandom, (uint64_t seed)) {
  SeededRandom random(seed);
  RC_ASSERT(std::ranges::count(RandomCells(*Bias::Parse("q"), random), U'q') >= 20);
  const Cells cells = RandomCells(*Bias::Parse("🙂"), random);
  RC_ASSERT(std::ranges::count(cells, U'🙂') == 20);
  RC_ASSERT(std::ranges::count_if(cells, [](char32_t c) { return c >= 'a' && c <= 'z'; }) == 80);
}

// The bounds are about 4.5 standard deviations above what uniform draws give on average.
TEST(RandomCells, EveryCellIsAsLikelyToHoldTheBias) {
  constexpr int kGrids = 5000;
  SeededRandom random(1);
  std::vector<int> hits(100);
  for (int i = 0; i < kGrids; ++i) {
    const Cells cells = RandomCells(*Bias::Parse("#"), random);
    for (int cell = 0; cell < 100; ++cell) hits[cell] += cells[cell] == U'#' ? 1 : 0;
  }
  EXPECT_LT(ChiSquared(hits, kGrids * 0.2), 130);
}

TEST(RandomCells, EveryLetterIsAsLikelyInEveryCell) {
  constexpr int kGrids = 2600;
  SeededRandom random(1);
  std::vector<int> hits(100 * 26);
  for (int i = 0; i < kGrids; ++i) {
    const Cells cells = RandomCells(Bias(), random);
    for (int cell = 0; cell < 100; ++cell) ++hits.at(cell * 26 + (cells[cell] - U'a'));
  }
  EXPECT_LT(ChiSquared(hits, kGrids / 26.0), 2820);
}

}  // namespace
}  // namespace gridworks::grid
