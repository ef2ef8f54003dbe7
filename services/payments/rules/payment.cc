#include "services/payments/rules/payment.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"

namespace gridworks::payments {
namespace {

constexpr size_t kMaxLineBytes = Name::kMaxLength * kMaxCharacterBytes;

// The characters of a line of text that is no longer than a name.
absl::StatusOr<std::u32string> ReadLine(absl::string_view text, absl::string_view field) {
  const auto refuse = [&](absl::string_view complaint) {
    return absl::InvalidArgumentError(absl::StrCat(field, ": ", complaint));
  };
  std::optional<std::u32string> characters = DecodeUtf8(text);
  if (!characters) return refuse("must be valid UTF-8");
  if (characters->size() > Name::kMaxLength) {
    return refuse(absl::StrCat("must have at most ", Name::kMaxLength, " characters"));
  }
  if (std::ranges::any_of(*characters, IsControl)) {
    return refuse("must not contain control characters or line breaks");
  }
  return *std::move(characters);
}

}  // namespace

absl::StatusOr<Name> Name::Parse(absl::string_view text) {
  text = Trim(text);
  ASSIGN_OR_RETURN(const std::u32string characters, ReadLine(text, "name"));
  if (std::ranges::none_of(characters, IsVisible)) {
    return absl::InvalidArgumentError("name: must not be empty");
  }
  return Name(std::string(text));
}

std::string Name::SearchKey() const { return FoldCase(text_, kMaxLineBytes).value(); }

absl::StatusOr<std::string> ParseQuery(absl::string_view text) {
  text = Trim(text);
  RETURN_IF_ERROR(ReadLine(text, "query").status());
  return FoldCase(text, kMaxLineBytes).value();
}

absl::StatusOr<NewPayment> NewPayment::Parse(const v1::CreatePaymentRequest& request) {
  ASSIGN_OR_RETURN(Name name, Name::Parse(request.name()));
  ASSIGN_OR_RETURN(const Currency currency, Currency::Parse(request.currency_code()));
  ASSIGN_OR_RETURN(Amount amount, Amount::Parse(request.amount(), currency));
  // A real grid takes under 500 bytes, even if every cell is an emoji.
  constexpr size_t kMaxGridBytes = 4096;
  if (!request.has_grid() || request.grid().ByteSizeLong() > kMaxGridBytes) {
    return absl::InvalidArgumentError("grid: must be a grid from GridService, as it came");
  }
  return NewPayment{.details = {std::move(name), std::move(amount)}, .grid = request.grid()};
}

std::string NewPayment::Fingerprint() const {
  std::string form =
      absl::StrCat(details.amount.ToString(), " ", details.amount.currency().code(), " ",
                   grid.generate_time().seconds(), ".", grid.generate_time().nanos());
  const auto append = [&](const std::string& text) {
    absl::StrAppend(&form, " ", text.size(), ":", text);
  };
  for (const std::string& text : {details.name.text(), grid.code(), grid.bias(), grid.seal()}) {
    append(text);
  }
  std::ranges::for_each(grid.rows(), append);
  return Digest(form);
}

absl::StatusOr<Details> Correct(const v1::Payment& payment,
                                const v1::UpdatePaymentRequest& request) {
  ASSIGN_OR_RETURN(Name name, Name::Parse(request.has_name() ? request.name() : payment.name()));
  ASSIGN_OR_RETURN(const Currency currency,
                   Currency::Parse(request.has_currency_code() ? request.currency_code()
                                                               : payment.currency_code()));
  ASSIGN_OR_RETURN(Amount amount, request.has_amount()
                                      ? Amount::Parse(request.amount(), currency)
                                      : Amount::Relabel(payment.amount(), currency));
  if (payment.has_delete_time()) {
    return absl::FailedPreconditionError("the payment is deleted; undelete it first");
  }
  return Details{std::move(name), std::move(amount)};
}

}  // namespace gridworks::payments
