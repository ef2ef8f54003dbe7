#include "services/platform/auth/stand_in.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/text.h"

namespace gridworks::auth {
namespace {

// As for a GitHub login.
constexpr size_t kMaxNameLength = 39;

// As typed, each character may be a letter and three marks.
constexpr size_t kMaxNameBytes = kMaxNameLength * 4 * kMaxCharacterBytes;

// Few enough for JavaScript to hold the id exactly.
constexpr size_t kIdBytes = 6;

}  // namespace

absl::StatusOr<StandInUser> StandInUser::Named(absl::string_view name) {
  StandInUser user{.login = Compose(Trim(name), kMaxNameBytes).value_or("")};
  const auto characters = DecodeUtf8(user.login);
  if (!characters || characters->size() > kMaxNameLength ||
      std::ranges::none_of(*characters, IsVisible) || std::ranges::any_of(*characters, IsControl)) {
    return absl::InvalidArgumentError(absl::StrCat("The name must have 1 to ", kMaxNameLength,
                                                   " characters, and no control characters."));
  }
  std::string hash;
  absl::WebSafeBase64Unescape(Digest(FoldCase(user.login, kMaxNameBytes).value()), &hash);
  for (const char byte : hash.substr(0, kIdBytes)) {
    user.id = user.id * 256 + static_cast<unsigned char>(byte);
  }
  return user;
}

}  // namespace gridworks::auth
