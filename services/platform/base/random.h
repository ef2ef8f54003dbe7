#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <string>

namespace gridworks {

// A source of random bits, fit for <random> and std::shuffle. Not thread-safe.
class Random {
 public:
  using result_type = uint64_t;

  virtual ~Random() = default;

  virtual uint64_t operator()() = 0;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return std::numeric_limits<uint64_t>::max(); }

  // Uniform over 0 to `bound` - 1.
  int Below(int bound) { return std::uniform_int_distribution<int>(0, bound - 1)(*this); }
};

// OpenSSL's cryptographic generator.
class SecureRandom final : public Random {
 public:
  uint64_t operator()() override;

 private:
  // A call into OpenSSL costs about as much as a kilobyte of its output, so draw in bulk.
  std::array<uint64_t, 512> words_{};
  size_t unused_ = 0;
};

// A fast generator that repeats itself from a seed: for tests, benchmarks and simulation.
class SeededRandom final : public Random {
 public:
  explicit SeededRandom(uint64_t seed) : engine_(seed) {}

  uint64_t operator()() override { return engine_(); }

 private:
  std::mt19937_64 engine_;
};

// `bytes` cryptographic random bytes in hexadecimal. Thread-safe.
std::string RandomHex(size_t bytes);

}  // namespace gridworks
