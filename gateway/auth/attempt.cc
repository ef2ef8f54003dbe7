#include "gateway/auth/attempt.h"

#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gateway/pages/pages.h"
#include "services/platform/base/random.h"

namespace gridworks::gateway {
namespace {

std::string Purpose(absl::string_view browser_secret) {
  return absl::StrCat("oauth state for ", Digest(browser_secret));
}

Attempt Assemble(absl::string_view browser_secret, absl::string_view state,
                 absl::string_view return_to) {
  return {.state = std::string(state),
          .code_verifier = Digest(absl::StrCat("pkce ", browser_secret, " ", state)),
          .return_to = std::string(return_to)};
}

}  // namespace

Attempt Attempt::Begin(const KeyRing& keys, absl::string_view browser_secret,
                       absl::string_view return_to, absl::Time now) {
  const std::string page = SafeReturnTo(return_to);
  const std::string content =
      absl::StrCat(RandomHex(16), " ", absl::ToUnixSeconds(now + kLifetime), " ", page);
  return Assemble(browser_secret, keys.Wrap(Purpose(browser_secret), content), page);
}

std::optional<Attempt> Attempt::Resume(const KeyRing& keys, absl::string_view browser_secret,
                                       absl::string_view state, absl::Time now) {
  const std::string content = keys.Unwrap(Purpose(browser_secret), state).value_or("");
  const std::vector<absl::string_view> parts = absl::StrSplit(content, ' ');
  int64_t expiry = 0;
  if (parts.size() != 3 || !absl::SimpleAtoi(parts[1], &expiry) ||
      now >= absl::FromUnixSeconds(expiry)) {
    return std::nullopt;
  }
  return Assemble(browser_secret, state, parts[2]);
}

std::string Attempt::ClaimedReturnTo(absl::string_view state) {
  std::string content;
  if (!absl::WebSafeBase64Unescape(state.substr(0, state.find('.')), &content)) return "/";
  return SafeReturnTo(content.substr(content.rfind(' ') + 1));
}

}  // namespace gridworks::gateway
