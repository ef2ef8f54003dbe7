#include "services/payments/rules/money.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"

namespace gridworks::payments {
namespace {

constexpr std::pair<absl::string_view, size_t> kCurrencies[] = {
#include "currencies.inc"
};

bool AllDigits(absl::string_view text) { return std::ranges::all_of(text, absl::ascii_isdigit); }

bool AllZeros(absl::string_view text) { return text.find_first_not_of('0') == text.npos; }

absl::Status BadAmount(absl::string_view complaint) { return BadField("amount", complaint); }

// The digits before a decimal's point, and those after it.
absl::StatusOr<std::pair<std::string, std::string>> SplitDecimal(absl::string_view text,
                                                                 absl::string_view field) {
  std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('.', 1));
  if (text == "." || !AllDigits(parts.first) || !AllDigits(parts.second)) {
    return BadField(field, "must be digits with an optional decimal point, such as 1234.50");
  }
  return parts;
}

}  // namespace

absl::StatusOr<Currency> Currency::Parse(absl::string_view text) {
  const absl::string_view wanted = Trim(text).empty() ? "USD" : Trim(text);
  for (const auto& [code, decimals] : kCurrencies) {
    if (absl::EqualsIgnoreCase(code, wanted)) return Currency(code, decimals);
  }
  return BadField("currency_code", "must be an ISO 4217 code, such as USD or EUR");
}

absl::StatusOr<Amount> Amount::Parse(absl::string_view text, Currency currency) {
  text = Trim(text);
  if (text.empty()) return BadAmount("is required");
  if (absl::StartsWith(text, "-")) return BadAmount("must be more than zero");
  ASSIGN_OR_RETURN(auto parts, SplitDecimal(text, "amount"));
  auto& [whole, fraction] = parts;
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

absl::StatusOr<std::string> ParseAmountBound(absl::string_view text, absl::string_view field) {
  constexpr size_t kDigits = 20;
  ASSIGN_OR_RETURN(const auto parts, SplitDecimal(Trim(text), field));
  const auto& [whole, fraction] = parts;
  if (whole.size() > kDigits || fraction.size() > kDigits) {
    return BadField(
        field, absl::StrCat("must have at most ", kDigits, " digits on each side of the point"));
  }
  return absl::StrCat(std::string(kDigits - whole.size(), '0'), whole, ".", fraction,
                      std::string(kDigits - fraction.size(), '0'));
}

}  // namespace gridworks::payments
