#include "services/payments/rules/search.h"

#include <re2/re2.h>

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/payments/rules/payment.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"

namespace gridworks::payments {
namespace {

// "999 999 999 999,99".
constexpr size_t kMaxWordsInAmount = 4;

std::string DigitsOf(std::string text) {
  std::erase_if(text, [](char c) { return !absl::ascii_isdigit(c); });
  return text;
}

// Every number that `text` is in somebody's way of writing. A search can afford to try them all.
std::vector<std::string> ReadAmounts(const std::string& text) {
  static const std::string kWhole =
      R"(\p{Sc}?(\d{1,12}|\d{1,3}(?:[.,'’ ]\d{2,3}){0,4}[.,'’ ]\d{3}))";
  static const RE2 kWithoutDecimals(kWhole + R"(\p{Sc}?)");
  static const RE2 kWithDecimals(kWhole + R"([.,](\d{1,4})\p{Sc}?)");
  std::vector<std::string> amounts;
  std::string whole;
  std::string fraction;
  if (RE2::FullMatch(text, kWithoutDecimals, &whole)) amounts.push_back(DigitsOf(whole));
  if (RE2::FullMatch(text, kWithDecimals, &whole, &fraction)) {
    amounts.push_back(absl::StrCat(DigitsOf(whole), ".", fraction));
  }
  return amounts;
}

// An amount may run over several words, as "1 480" does. Each of them then stands for it.
void AddAmountsFromStart(std::span<Search::Word> words) {
  std::string text;
  for (size_t count = 1; count <= std::min(words.size(), kMaxWordsInAmount); ++count) {
    absl::StrAppend(&text, count == 1 ? "" : " ", words[count - 1].text);
    for (const std::string& amount : ReadAmounts(text)) {
      for (Search::Word& word : words.first(count)) word.amounts.push_back(amount);
    }
  }
}

}  // namespace

absl::StatusOr<Search> Search::Parse(absl::string_view query) {
  const std::string line = WithPlainSpaces(Trim(query));
  RETURN_IF_ERROR(CheckLine(line, "query"));
  Search search{.key = FoldCase(line, Name::kMaxBytes).value()};
  for (const absl::string_view text : absl::StrSplit(search.key, ' ', absl::SkipEmpty())) {
    Word& word = search.words.emplace_back();
    word.text = std::string(text);
    word.may_be_code = text.size() == 2 && DigitsOf(word.text) == word.text;
    if (const auto currency = Currency::Parse(text); currency.ok()) word.currency = *currency;
  }
  for (size_t start = 0; start < search.words.size(); ++start) {
    AddAmountsFromStart(std::span(search.words).subspan(start));
  }
  return search;
}

}  // namespace gridworks::payments
