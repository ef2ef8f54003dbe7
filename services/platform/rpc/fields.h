#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/platform/base/key_ring.h"

// The request fields that mean the same in every service. Errors are INVALID_ARGUMENT.

namespace gridworks::rpc {

// A UUID in either letter case, returned in lower case.
absl::StatusOr<std::string> ParseId(absl::string_view text, absl::string_view field);

// Nothing if the request has no `request_id`.
absl::StatusOr<std::optional<std::string>> ParseRequestId(absl::string_view text);

absl::StatusOr<int> ParsePageSize(int32_t page_size);

// The last record of a page, in a list ordered by time and then id.
struct PageKey {
  absl::Time time;
  std::string id;

  bool operator==(const PageKey&) const = default;
};

// `list` is any text that pins down the list: its kind, owner and filters. A token works for that
// list alone.
std::string MakePageToken(const KeyRing& keys, absl::string_view list, const PageKey& key);

// Nothing for an empty token, which asks for the first page.
absl::StatusOr<std::optional<PageKey>> ParsePageToken(const KeyRing& keys, absl::string_view list,
                                                      absl::string_view token);

}  // namespace gridworks::rpc
