#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "gridworks/payments/v1/payments.pb.h"
#include "services/payments/store/list_query.h"
#include "services/platform/auth/owner.h"
#include "services/platform/base/key_ring.h"

namespace gridworks::payments {

absl::StatusOr<Listing> ParseListing(const v1::ListPaymentsRequest& request);

// Makes and reads the page tokens of one owner's listing. They work for no other.
class PageTokens {
 public:
  PageTokens(const KeyRing& keys, const auth::Owner& owner, const Listing& listing);

  std::string Make(Bookmark bookmark) const;

  // Nothing for an empty token, which asks for the first page.
  absl::StatusOr<std::optional<Bookmark>> Parse(absl::string_view token) const;

 private:
  const KeyRing& keys_;
  const std::string list_;
};

}  // namespace gridworks::payments
