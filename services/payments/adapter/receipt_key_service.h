#pragma once

#include "gridworks/payments/v1/receipt_keys.rpc.h"
#include "services/payments/rules/receipt_keys.h"

namespace gridworks::payments {

// As proto/gridworks/payments/v1/receipt_keys.proto describes it.
class ReceiptKeyService final : public v1::ReceiptKeyService {
 public:
  explicit ReceiptKeyService(const ReceiptKeys& keys) { response_.set_key_set(keys.KeySet()); }

  Task<absl::StatusOr<v1::GetKeySetResponse>> GetKeySet(Context& /*context*/,
                                                        v1::GetKeySetRequest /*request*/) override {
    co_return response_;
  }

 private:
  v1::GetKeySetResponse response_;
};

}  // namespace gridworks::payments
