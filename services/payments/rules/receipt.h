#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "gridworks/payments/v1/payments.pb.h"

namespace gridworks::payments {

// The JSON that a receipt signs, as GetReceiptResponse describes it. `revisions` is a payment's
// whole history, newest first. A deleted payment is refused.
absl::StatusOr<std::string> ReceiptPayload(std::span<const v1::Payment> revisions, absl::Time now);

}  // namespace gridworks::payments
