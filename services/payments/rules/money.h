#pragma once

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// Errors here are INVALID_ARGUMENT, and name the request's field.

namespace gridworks::payments {

// An entry of currencies.json, the ISO 4217 table that the web client reads too.
class Currency {
 public:
  // In any letter case. Empty text means USD.
  static absl::StatusOr<Currency> Parse(absl::string_view text);

  absl::string_view code() const { return code_; }
  size_t decimals() const { return decimals_; }

 private:
  Currency(absl::string_view code, size_t decimals) : code_(code), decimals_(decimals) {}

  absl::string_view code_;
  size_t decimals_;
};

// A positive sum of money. It stays a string of digits from request to database, so that nothing
// on the way can round it.
class Amount {
 public:
  static constexpr size_t kMaxWholeDigits = 12;

  // Digits with an optional point, and no more decimals than `currency` has. Even zeros count, as
  // "1.000" may well have meant a thousand.
  static absl::StatusOr<Amount> Parse(absl::string_view text, Currency currency);

  // The same number in another currency, if that has the decimals for it: 12.00 USD can become
  // 12 JPY, but 12.50 USD cannot. `decimal` is from ToString().
  static absl::StatusOr<Amount> Relabel(absl::string_view decimal, Currency currency);

  // With exactly the currency's decimals.
  const std::string& ToString() const { return decimal_; }
  Currency currency() const { return currency_; }

 private:
  Amount(std::string decimal, Currency currency)
      : decimal_(std::move(decimal)), currency_(currency) {}

  std::string decimal_;
  Currency currency_;
};

// One end of a range of amounts: a decimal in no currency, which may be zero. The results are
// padded with zeros, so that as texts they compare as the numbers do.
absl::StatusOr<std::string> ParseAmountBound(absl::string_view text, absl::string_view field);

}  // namespace gridworks::payments
