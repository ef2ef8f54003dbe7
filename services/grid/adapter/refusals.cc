#include "services/grid/adapter/refusals.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"

namespace gridworks::grid {
namespace {

v1::Refusal Refuse(v1::Refusal::Reason reason, std::string message) {
  v1::Refusal refusal;
  refusal.set_reason(reason);
  refusal.set_message(std::move(message));
  return refusal;
}

}  // namespace

v1::Refusal InvalidBias(const absl::Status& error) {
  return Refuse(v1::Refusal::REASON_INVALID, std::string(error.message()));
}

v1::Refusal LockedBias(absl::Duration remaining) {
  constexpr absl::Duration kTenth = absl::Milliseconds(100);
  const double seconds = absl::ToDoubleSeconds(std::max(absl::Ceil(remaining, kTenth), kTenth));
  return Refuse(v1::Refusal::REASON_LOCKED,
                absl::StrFormat("The bias is locked for another %.1f s.", seconds));
}

v1::Refusal OwnersBias() {
  return Refuse(v1::Refusal::REASON_OWNER_ONLY, "Only the room's owner can change its bias.");
}

}  // namespace gridworks::grid
