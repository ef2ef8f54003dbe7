#include "gateway/account/key_request.h"

#include "absl/strings/match.h"
#include "services/platform/base/text.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {

// Whatever is accepted can be stored, and has yet to expire.
void Fuzz(const std::string& input) {
  const absl::Time now = absl::FromUnixSeconds(1'800'000'000);
  const auto key = gateway::ParseKeyRequest(input, now);
  if (!key.ok()) return assert(absl::IsInvalidArgument(key.status()));
  assert(!key->name.empty() && IsUtf8(key->name) && !absl::StrContains(key->name, '\0'));
  assert(!key->expire_time ||
         (*key->expire_time > now && *key->expire_time < absl::InfiniteFuture()));
}

}  // namespace gridworks
