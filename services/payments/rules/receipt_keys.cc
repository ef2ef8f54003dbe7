#include "services/payments/rules/receipt_keys.h"

#include <openssl/evp.h>

#include <algorithm>
#include <cassert>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::payments {
namespace {

constexpr const char* kAlgorithm = "EdDSA";
constexpr size_t kPublicKeyBytes = 32;
constexpr size_t kSignatureBytes = 64;

unsigned char* BytesOf(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void Require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL cannot sign with Ed25519");
}

// HMAC-SHA256 of "receipt\ned25519" under `secret`. Every receipt that was ever given out depends
// on it, so the formula can never change.
std::string SeedOf(const std::string& secret) {
  std::string seed;
  Require(absl::WebSafeBase64Unescape(KeyRing({secret}).Sign("receipt", "ed25519"), &seed));
  return seed;
}

}  // namespace

class ReceiptKeys::Key {
 public:
  explicit Key(std::string seed)
      : key_(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, BytesOf(seed), seed.size()),
             &EVP_PKEY_free) {
    std::string point(kPublicKeyBytes, '\0');
    size_t size = point.size();
    Require(key_ && EVP_PKEY_get_raw_public_key(key_.get(), BytesOf(point), &size) == 1);
    jwk_ = {{"crv", "Ed25519"}, {"kty", "OKP"}, {"x", absl::WebSafeBase64Escape(point)}};
    // RFC 7638's thumbprint: a digest of just those members, sorted and without spaces.
    id_ = Digest(jwk_.dump());
    jwk_.update({{"alg", kAlgorithm}, {"kid", id_}, {"use", "sig"}});
  }

  std::string Sign(std::string message) const {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                          &EVP_MD_CTX_free);
    std::string signature(kSignatureBytes, '\0');
    size_t size = signature.size();
    Require(context &&
            EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1);
    Require(EVP_DigestSign(context.get(), BytesOf(signature), &size, BytesOf(message),
                           message.size()) == 1);
    return signature;
  }

  const std::string& id() const { return id_; }
  const nlohmann::json& jwk() const { return jwk_; }

 private:
  std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key_;
  std::string id_;
  nlohmann::json jwk_;
};

absl::StatusOr<ReceiptKeys> ReceiptKeys::FromSettings(const Settings& settings) {
  constexpr absl::string_view kSetting = "RECEIPT_KEYS";
  ReceiptKeys all;
  if (!settings.Find(kSetting)) return all;
  ASSIGN_OR_RETURN(const KeyRing ring, KeyRing::FromSetting(settings, kSetting));
  for (const std::string& secret : ring.Secrets()) {
    auto key = std::make_shared<const Key>(SeedOf(secret));
    // JOSE libraries refuse a set in which two keys answer to one id.
    if (std::ranges::find(all.keys_, key->id(), &Key::id) == all.keys_.end()) {
      all.keys_.push_back(std::move(key));
    }
  }
  return all;
}

std::string ReceiptKeys::Sign(absl::string_view payload) const {
  assert(!empty());
  const Key& key = *keys_.front();
  const nlohmann::json header = {{"alg", kAlgorithm}, {"kid", key.id()}};
  const std::string message = absl::StrCat(absl::WebSafeBase64Escape(header.dump()), ".",
                                           absl::WebSafeBase64Escape(payload));
  return absl::StrCat(message, ".", absl::WebSafeBase64Escape(key.Sign(message)));
}

std::string ReceiptKeys::KeySet() const {
  nlohmann::json set = {{"keys", nlohmann::json::array()}};
  for (const auto& key : keys_) set["keys"].push_back(key->jwk());
  return set.dump();
}

}  // namespace gridworks::payments
