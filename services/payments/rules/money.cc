#include "services/payments/rules/money.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/platform/base/text.h"

namespace gridworks::payments {
namespace {

constexpr std::pair<absl::string_view, size_t> kCurrencies[] = {
#include "currencies.inc"
};

bool AllDigits(absl::string_view text) { return std::ranges::all_of(text, absl::ascii_isdigit); }

bool AllZeros(absl::string_view text) { return text.find_first_not_of('0') == text.npos; }

absl::Status BadAmount(absl::string_view complaint) {
  return absl::InvalidArgumentError(absl::StrCat("amount: ", complaint));
}

}  // namespace

absl::StatusOr<Currency> Currency::Parse(absl::string_view text) {
  const absl::string_view wanted = Trim(text).empty() ? "USD" : Trim(text);
  for (const auto& [code, decimals] : kCurrencies) {
    if (absl::EqualsIgnoreCase(code, wanted)) return Currency(code, decimals);
  }
  return absl::InvalidArgumentError("currency_code: must be an ISO 4217 code, such as USD or EUR");
}

absl::StatusOr<Amount> Amount::Parse(absl::string_view text, Currency currency) {
  text = Trim(text);
  if (text.empty()) return BadAmount("is required");
  if (absl::StartsWith(text, "-")) return BadAmount("must be more than zero");
  std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('.', 1));
  auto& [whole, fraction] = parts;
  if (text == "." || !AllDigits(whole) || !AllDigits(fraction)) {
    return BadAmount("must be digits with an optional decimal point, such as 1234.50");
  }
  if (AllZeros(whole) && AllZeros(fraction)) return BadAmount("must be more than zero");
  whole = AllZeros(whole) ? "0" : whole.substr(whole.find_first_not_of('0'));
  if (whole.size() > kMaxWholeDigits) {
    return BadAmount(absl::StrCat("must have at most ", kMaxWholeDigits, " whole digits"));
  }
  if (fraction.size() > currency.decimals()) {
    return BadAmount(absl::StrCat(currency.code(), " has ", currency.decimals(),
                                  " decimals, and amounts are never rounded"));
  }
  fraction.resize(currency.decimals(), '0');
  return Amount(fraction.empty() ? whole : absl::StrCat(whole, ".", fraction), currency);
}

absl::StatusOr<Amount> Amount::Relabel(absl::string_view decimal, Currency currency) {
  if (absl::StrContains(decimal, '.'))
    decimal = decimal.substr(0, decimal.find_last_not_of('0') + 1);
  return Parse(decimal, currency);
}

}  // namespace gridworks::payments
