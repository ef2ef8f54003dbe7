#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/platform/base/settings.h"

namespace gridworks {

// HMAC-SHA256 under a list of keys: the first signs and all verify, so that keys can be rotated.
// A `purpose` names what is signed, so that no signature passes for another kind of thing.
// Cheap to copy, and thread-safe.
class KeyRing {
 public:
  static constexpr size_t kMinKeyLength = 32;

  // From a setting that lists keys between commas.
  static absl::StatusOr<KeyRing> FromSetting(const Settings& settings, absl::string_view name);

  // A fresh key.
  static std::string NewKey();

  // `keys` is not empty.
  explicit KeyRing(const std::vector<std::string>& keys);

  // The signature, in URL-safe base64.
  std::string Sign(absl::string_view purpose, absl::string_view data) const;

  // Compares in constant time.
  bool Verify(absl::string_view purpose, absl::string_view data, absl::string_view signature) const;

  // `data` and its signature in one URL-safe string. Anyone can read it; nobody can change it.
  std::string Wrap(absl::string_view purpose, absl::string_view data) const;
  std::optional<std::string> Unwrap(absl::string_view purpose, absl::string_view wrapped) const;

  // For a format that fixes the bytes to sign, and names its purpose inside them, as JWT does.
  const std::string& signing_key() const;
  bool VerifyExact(absl::string_view bytes, absl::string_view signature) const;

  // In order, for deriving keys of another kind.
  std::vector<std::string> Secrets() const;

 private:
  class Key;
  std::vector<std::shared_ptr<const Key>> keys_;
};

// SHA-256, in URL-safe base64.
std::string Digest(absl::string_view data);

}  // namespace gridworks
