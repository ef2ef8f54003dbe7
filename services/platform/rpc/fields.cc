#include "services/platform/rpc/fields.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/platform/base/text.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::rpc {
namespace {

constexpr size_t kMaxRequestIdLength = 128;
constexpr int kDefaultPageSize = 50;
constexpr int kMaxPageSize = 1000;

std::string PagePurpose(absl::string_view list) { return absl::StrCat("page of ", Digest(list)); }

}  // namespace

absl::StatusOr<std::string> ParseId(absl::string_view text, absl::string_view field) {
  constexpr absl::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  const absl::string_view id = Trim(text);
  const bool fits = std::ranges::equal(id, kShape, [](char c, char shape) {
    return shape == 'x' ? absl::ascii_isxdigit(c) : c == shape;
  });
  if (!fits) return BadField(field, "must be a UUID, as given in the `id` of an earlier response");
  return absl::AsciiStrToLower(id);
}

absl::StatusOr<std::optional<std::string>> ParseRequestId(absl::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto characters = DecodeUtf8(text);
  if (!characters || characters->size() > kMaxRequestIdLength ||
      std::ranges::any_of(*characters, IsControl)) {
    return BadField("request_id", absl::StrCat("must have at most ", kMaxRequestIdLength,
                                               " characters, and no control characters"));
  }
  return std::string(text);
}

absl::StatusOr<int> ParsePageSize(int32_t page_size) {
  if (page_size < 0) return BadField("page_size", "must not be negative");
  return page_size == 0 ? kDefaultPageSize : std::min(page_size, kMaxPageSize);
}

std::string MakePageToken(const KeyRing& keys, absl::string_view list, const PageKey& key) {
  return keys.Wrap(PagePurpose(list), absl::StrCat(absl::ToUnixMicros(key.time), " ", key.id));
}

absl::StatusOr<std::optional<PageKey>> ParsePageToken(const KeyRing& keys, absl::string_view list,
                                                      absl::string_view token) {
  if (token.empty()) return std::nullopt;
  const std::string text = keys.Unwrap(PagePurpose(list), token).value_or("");
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits(' ', 1));
  int64_t micros = 0;
  if (!absl::SimpleAtoi(parts.first, &micros)) {
    return BadField("page_token",
                    "is not from this list with these filters; leave it empty to start again");
  }
  return PageKey{.time = absl::FromUnixMicros(micros), .id = parts.second};
}

}  // namespace gridworks::rpc
