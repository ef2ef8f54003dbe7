#include "services/payments/rules/money.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {
namespace {

// The digits that matter: without the zeros at either end, and all that is not a digit.
std::string Significant(std::string text) {
  std::erase_if(text, [](char c) { return c < '0' || c > '9'; });
  text.erase(text.find_last_not_of('0') + 1);
  return text.erase(0, text.find_first_not_of('0'));
}

}  // namespace

// An amount that is accepted keeps its digits, and reads back as itself.
void Fuzz(const std::string& input) {
  payments::Currency::Parse(input).IgnoreError();
  for (const char* code : {"JPY", "USD", "CLF"}) {
    const payments::Currency currency = *payments::Currency::Parse(code);
    const auto amount = payments::Amount::Parse(input, currency);
    if (!amount.ok()) continue;
    const std::string& text = amount->ToString();
    assert(!Significant(text).empty() && Significant(text) == Significant(input));
    assert(payments::Amount::Parse(text, currency)->ToString() == text);
    assert(payments::Amount::Relabel(text, currency)->ToString() == text);
  }
}

}  // namespace gridworks
