#include "services/platform/base/random.h"

#include <openssl/rand.h>

#include <span>
#include <stdexcept>

#include "absl/strings/escaping.h"

namespace gridworks {
namespace {

void Fill(std::span<std::byte> bytes) {
  auto* data = reinterpret_cast<unsigned char*>(bytes.data());
  if (RAND_bytes(data, static_cast<int>(bytes.size())) != 1) {
    throw std::runtime_error("OpenSSL has no source of randomness");
  }
}

}  // namespace

uint64_t SecureRandom::operator()() {
  if (unused_ == 0) {
    Fill(std::as_writable_bytes(std::span(words_)));
    unused_ = words_.size();
  }
  return words_[--unused_];
}

std::string RandomHex(size_t bytes) {
  std::string raw(bytes, '\0');
  Fill(std::as_writable_bytes(std::span(raw)));
  return absl::BytesToHexString(raw);
}

}  // namespace gridworks
