#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <string>

namespace gridworks {

// Each fuzz target defines this, and asserts what must hold for any input.
void Fuzz(const std::string& input);

}  // namespace gridworks

extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gridworks::Fuzz(std::string(data, data + size));
  return 0;
}
