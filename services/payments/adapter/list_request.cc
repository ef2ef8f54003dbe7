#include "services/payments/adapter/list_request.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::payments {
namespace {

bool IsGiven(absl::string_view text) { return !Trim(text).empty(); }

// Stored times are whole microseconds, so rounding a bound up changes no comparison with them.
absl::StatusOr<absl::Time> ParseTimeBound(const google::protobuf::Timestamp& bound,
                                          absl::string_view field) {
  ASSIGN_OR_RETURN(const absl::Time time, rpc::FromProto(bound, field));
  return absl::FromUnixMicros(absl::ToUnixMicros(time + absl::Nanoseconds(999)));
}

absl::Status ParseTimes(const v1::ListPaymentsRequest& request, Listing& listing) {
  if (request.has_start_time()) {
    ASSIGN_OR_RETURN(listing.start_time, ParseTimeBound(request.start_time(), "start_time"));
  }
  if (request.has_end_time()) {
    ASSIGN_OR_RETURN(listing.end_time, ParseTimeBound(request.end_time(), "end_time"));
  }
  if (listing.start_time && listing.end_time && *listing.end_time < *listing.start_time) {
    return BadField("end_time", "must not be before start_time");
  }
  return absl::OkStatus();
}

absl::Status ParseDays(const v1::ListPaymentsRequest& request, Listing& listing) {
  if (IsGiven(request.start_date())) {
    ASSIGN_OR_RETURN(listing.start_date, Day::Parse(request.start_date(), "start_date"));
  }
  if (IsGiven(request.end_date())) {
    ASSIGN_OR_RETURN(listing.end_date, Day::Parse(request.end_date(), "end_date"));
  }
  if (listing.start_date && listing.end_date &&
      listing.end_date->ToString() < listing.start_date->ToString()) {
    return BadField("end_date", "must not be before start_date");
  }
  return absl::OkStatus();
}

absl::Status ParseMoney(const v1::ListPaymentsRequest& request, Listing& listing) {
  if (IsGiven(request.min_amount())) {
    ASSIGN_OR_RETURN(listing.min_amount, ParseAmountBound(request.min_amount(), "min_amount"));
  }
  if (IsGiven(request.max_amount())) {
    ASSIGN_OR_RETURN(listing.max_amount, ParseAmountBound(request.max_amount(), "max_amount"));
  }
  if (listing.min_amount && listing.max_amount && *listing.max_amount < *listing.min_amount) {
    return BadField("max_amount", "must not be less than min_amount");
  }
  if (IsGiven(request.currency_code())) {
    ASSIGN_OR_RETURN(listing.currency, Currency::Parse(request.currency_code()));
  }
  return absl::OkStatus();
}

// Tokens pass between releases, so a filter that is not in use must add nothing to this.
std::string ListName(const auth::Owner& owner, const Listing& listing) {
  std::string name;
  if (listing.order != Order()) {
    absl::StrAppend(&name, "by ", int{listing.order.key}, listing.order.descending ? "- " : "+ ");
  }
  if (listing.start_date) absl::StrAppend(&name, "from ", listing.start_date->ToString(), " ");
  if (listing.end_date) absl::StrAppend(&name, "to ", listing.end_date->ToString(), " ");
  if (listing.min_amount) absl::StrAppend(&name, "min ", *listing.min_amount, " ");
  if (listing.max_amount) absl::StrAppend(&name, "max ", *listing.max_amount, " ");
  if (listing.currency) absl::StrAppend(&name, "in ", listing.currency->code(), " ");
  const auto bound = [](std::optional<absl::Time> time) {
    return time ? absl::StrCat(absl::ToUnixMicros(*time)) : "-";
  };
  return absl::StrCat(name, listing.deleted ? "deleted " : "", "payments ", owner.id(), " ",
                      bound(listing.start_time), " ", bound(listing.end_time), " ",
                      listing.search.key);
}

}  // namespace

absl::StatusOr<Listing> ParseListing(const v1::ListPaymentsRequest& request) {
  Listing listing{.deleted = request.deleted_only()};
  ASSIGN_OR_RETURN(listing.search, Search::Parse(request.query()));
  ASSIGN_OR_RETURN(listing.order, Order::Parse(request.order_by()));
  RETURN_IF_ERROR(ParseTimes(request, listing));
  RETURN_IF_ERROR(ParseDays(request, listing));
  RETURN_IF_ERROR(ParseMoney(request, listing));
  return listing;
}

PageTokens::PageTokens(const KeyRing& keys, const auth::Owner& owner, const Listing& listing)
    : keys_(keys), list_(ListName(owner, listing)) {}

std::string PageTokens::Make(Bookmark bookmark) const {
  if (bookmark.as_of != 0) absl::StrAppend(&bookmark.last.id, "@", bookmark.as_of);
  return rpc::MakePageToken(keys_, list_, bookmark.last);
}

absl::StatusOr<std::optional<Bookmark>> PageTokens::Parse(absl::string_view token) const {
  ASSIGN_OR_RETURN(const auto key, rpc::ParsePageToken(keys_, list_, token));
  if (!key) return std::nullopt;
  const std::pair<std::string, std::string> parts = absl::StrSplit(key->id, '@');
  return Bookmark{.last = {.time = key->time, .id = parts.first},
                  .as_of = parts.second.empty() ? 0 : std::stoll(parts.second)};
}

}  // namespace gridworks::payments
