#include "services/platform/rpc/fields.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {

// No token can be made up, and any key survives the trip through one.
void Fuzz(const std::string& input) {
  static const KeyRing keys({std::string(32, 'k')});
  assert(rpc::ParsePageToken(keys, "list", input).ok() == input.empty());

  const rpc::PageKey key{absl::FromUnixMicros(static_cast<int64_t>(input.size())), input};
  const std::string token = rpc::MakePageToken(keys, input, key);
  assert(rpc::ParsePageToken(keys, input, token).value() == key);
  assert(!rpc::ParsePageToken(keys, input + "x", token).ok());
}

}  // namespace gridworks
