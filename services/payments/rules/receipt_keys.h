#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/platform/base/settings.h"

namespace gridworks::payments {

// Ed25519 keys, of which the first signs and all are published. Cheap to copy.
class ReceiptKeys {
 public:
  // From RECEIPT_KEYS, whose rules are those of a KeyRing's setting. Empty if it is not set.
  static absl::StatusOr<ReceiptKeys> FromSettings(const Settings& settings);

  bool empty() const { return keys_.empty(); }

  // A compact JWS of `payload`. There must be a key.
  std::string Sign(absl::string_view payload) const;

  // The public keys, as the JSON of a JWK Set.
  std::string KeySet() const;

 private:
  class Key;
  std::vector<std::shared_ptr<const Key>> keys_;
};

}  // namespace gridworks::payments
