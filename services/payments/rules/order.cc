#include "services/payments/rules/order.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "services/platform/base/errors.h"

namespace gridworks::payments {

absl::StatusOr<Order> Order::Parse(absl::string_view text) {
  constexpr std::pair<const char*, Key> kKeys[] = {
      {"create_time", kCreateTime}, {"paid_date", kPaidDate}, {"amount", kAmount}, {"name", kName}};
  std::string wanted = absl::AsciiStrToLower(text);
  absl::RemoveExtraAsciiWhitespace(&wanted);
  if (wanted.empty()) return Order();
  for (const auto& [field, key] : kKeys) {
    const std::string name = field;
    if (wanted == name || wanted == name + " asc") return Order{key, /*descending=*/false};
    if (wanted == name + " desc") return Order{key, /*descending=*/true};
  }
  return BadField("order_by",
                  R"(must be paid_date, amount, name or create_time, with " desc" or without)");
}

}  // namespace gridworks::payments
