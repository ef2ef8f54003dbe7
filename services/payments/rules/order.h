#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gridworks::payments {

// The order of a list.
struct Order {
  // Page tokens depend on these numbers.
  enum Key : uint8_t { kCreateTime, kPaidDate, kAmount, kName };

  // From an `order_by`, in any letter case and spacing.
  static absl::StatusOr<Order> Parse(absl::string_view text);

  bool operator==(const Order&) const = default;

  Key key = kCreateTime;
  bool descending = true;
};

}  // namespace gridworks::payments
