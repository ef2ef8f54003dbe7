#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace gridworks {

// Each fuzz target defines this, and asserts what must hold for any input.
void Fuzz(const std::string& input);

// Mutation seldom builds the long runs that show a cost which grows faster than its input. So what
// stands between two "~~" is repeated, until the input nearly fills a websocket frame.
inline std::string Stretch(const std::string& input) {
  constexpr size_t kStretchedBytes = 60'000;
  const std::vector<std::string> parts = absl::StrSplit(input, "~~");
  std::string stretched;
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool repeats = i % 2 == 1 && !parts[i].empty();
    const size_t times = repeats ? kStretchedBytes / (parts.size() / 2) / parts[i].size() : 1;
    for (size_t time = 0; time < times; ++time) stretched += parts[i];
  }
  return stretched;
}

}  // namespace gridworks

extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // In CPU time, so that a busy machine finds nothing. It allows for the sanitizers' slowness.
  constexpr std::clock_t kBudget = CLOCKS_PER_SEC / 4;
  const std::string input = gridworks::Stretch(std::string(data, data + size));
  const std::clock_t start = std::clock();
  gridworks::Fuzz(input);
  assert(std::clock() - start < kBudget && "the input is too slow");
  return 0;
}
