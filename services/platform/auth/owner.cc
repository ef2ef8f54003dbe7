#include "services/platform/auth/owner.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/platform/base/key_ring.h"

namespace gridworks::auth {
namespace {

constexpr absl::string_view kUserPrefix = "user:";
constexpr absl::string_view kGuestPrefix = "guest:";

// Room for the longest host name and the longest id.
constexpr size_t kMaxIdLength = 300;

constexpr size_t kGuestIdBytes = 16;

}  // namespace

Owner Owner::User(absl::string_view github_host, int64_t github_id) {
  return Owner(absl::StrCat(kUserPrefix, github_host, ":", github_id));
}

Owner Owner::Guest(absl::string_view secret) {
  std::string hash;
  absl::WebSafeBase64Unescape(Digest(absl::StrCat(kGuestPrefix, secret)), &hash);
  return Owner(absl::StrCat(kGuestPrefix, absl::BytesToHexString(hash.substr(0, kGuestIdBytes))));
}

std::optional<Owner> Owner::Parse(absl::string_view id) {
  absl::string_view rest = id;
  if (!absl::ConsumePrefix(&rest, kUserPrefix) && !absl::ConsumePrefix(&rest, kGuestPrefix)) {
    return std::nullopt;
  }
  if (rest.empty() || id.size() > kMaxIdLength || !std::ranges::all_of(rest, absl::ascii_isgraph)) {
    return std::nullopt;
  }
  return Owner(std::string(id));
}

bool Owner::is_guest() const { return absl::StartsWith(id_, kGuestPrefix); }

}  // namespace gridworks::auth
