#include "services/platform/base/key_ring.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/platform/base/random.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"

namespace gridworks {
namespace {

using Hash = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

const unsigned char* Bytes(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string Encode(const Hash& hash) {
  return absl::WebSafeBase64Escape({reinterpret_cast<const char*>(hash.data()), hash.size()});
}

void Check(int openssl_result) {
  if (openssl_result != 1) throw std::runtime_error("OpenSSL cannot compute HMAC-SHA256");
}

std::string WithPurpose(absl::string_view purpose, absl::string_view data) {
  return absl::StrCat(purpose, "\n", data);
}

}  // namespace

// Keeps its OpenSSL context between uses: setting one up costs more than sealing a grid.
class KeyRing::Key {
 public:
  explicit Key(std::string secret) : secret_(std::move(secret)) {
    EVP_MAC* hmac = EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr);
    context_.reset(EVP_MAC_CTX_new(hmac));
    EVP_MAC_free(hmac);
    std::string digest = OSSL_DIGEST_NAME_SHA2_256;
    const std::array parameters = {
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
        OSSL_PARAM_construct_end()};
    Check(EVP_MAC_init(context_.get(), Bytes(secret_), secret_.size(), parameters.data()));
  }

  std::string Sign(absl::string_view bytes) const {
    Hash mac{};
    const std::scoped_lock lock(mutex_);
    Check(EVP_MAC_init(context_.get(), nullptr, 0, nullptr));
    Check(EVP_MAC_update(context_.get(), Bytes(bytes), bytes.size()));
    Check(EVP_MAC_final(context_.get(), mac.data(), nullptr, mac.size()));
    return Encode(mac);
  }

  const std::string& secret() const { return secret_; }

 private:
  std::string secret_;
  mutable std::mutex mutex_;
  std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)> context_{nullptr, &EVP_MAC_CTX_free};
};

absl::StatusOr<KeyRing> KeyRing::FromSetting(const Settings& settings, absl::string_view name) {
  constexpr absl::string_view kRemedy = "; `gridworks keys` prints fresh keys";
  const auto list = settings.Find(name);
  if (!list) return BadSetting(name, absl::StrCat("is not set", kRemedy));
  std::vector<std::string> keys;
  for (const absl::string_view key : absl::StrSplit(*list, ',')) {
    if (keys.emplace_back(Trim(key)).size() < kMinKeyLength) {
      return BadSetting(name, absl::StrCat("has a key (number ", keys.size(), ") shorter than ",
                                           kMinKeyLength, " characters", kRemedy));
    }
  }
  return KeyRing(keys);
}

std::string KeyRing::NewKey() { return RandomHex(32); }

KeyRing::KeyRing(const std::vector<std::string>& keys) {
  assert(!keys.empty());
  for (const std::string& key : keys) keys_.push_back(std::make_shared<Key>(key));
}

std::string KeyRing::Sign(absl::string_view purpose, absl::string_view data) const {
  return keys_.front()->Sign(WithPurpose(purpose, data));
}

bool KeyRing::Verify(absl::string_view purpose, absl::string_view data,
                     absl::string_view signature) const {
  return VerifyExact(WithPurpose(purpose, data), signature);
}

std::string KeyRing::Wrap(absl::string_view purpose, absl::string_view data) const {
  const std::string encoded = absl::WebSafeBase64Escape(data);
  return absl::StrCat(encoded, ".", Sign(purpose, encoded));
}

std::optional<std::string> KeyRing::Unwrap(absl::string_view purpose,
                                           absl::string_view wrapped) const {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(wrapped, absl::MaxSplits('.', 1));
  std::string data;
  if (!Verify(purpose, parts.first, parts.second) ||
      !absl::WebSafeBase64Unescape(parts.first, &data)) {
    return std::nullopt;
  }
  return data;
}

const std::string& KeyRing::signing_key() const { return keys_.front()->secret(); }

bool KeyRing::VerifyExact(absl::string_view bytes, absl::string_view signature) const {
  return std::ranges::any_of(keys_, [&](const auto& key) {
    const std::string expected = key->Sign(bytes);
    return expected.size() == signature.size() &&
           CRYPTO_memcmp(expected.data(), signature.data(), expected.size()) == 0;
  });
}

std::vector<std::string> KeyRing::Secrets() const {
  std::vector<std::string> secrets;
  secrets.reserve(keys_.size());
  for (const auto& key : keys_) secrets.push_back(key->secret());
  return secrets;
}

std::string Digest(absl::string_view data) {
  Hash hash{};
  SHA256(Bytes(data), data.size(), hash.data());
  return Encode(hash);
}

}  // namespace gridworks
