#include "services/payments/rules/money.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "absl/strings/str_format.h"
#include "tests/services/platform/matchers.h"

namespace gridworks::payments {
namespace {

absl::StatusOr<Amount> Parse(const std::string& text, const char* code = "USD") {
  return Amount::Parse(text, Currency::Parse(code).value());
}

TEST(Currency, ComesFromTheIsoTable) {
  EXPECT_EQ(Currency::Parse("")->code(), "USD");
  EXPECT_EQ(Currency::Parse(" eUr ")->code(), "EUR");
  // Locale data gives the dinar of Iraq no decimals; ISO 4217 gives it three.
  EXPECT_EQ(Currency::Parse("IQD")->decimals(), 3U);
  for (const char* code : {"US", "USDT", "ABC", "XXX", "$"}) {
    EXPECT_THAT(Currency::Parse(code).status(), IsInvalid("currency_code:")) << code;
  }
}

TEST(Amount, GetsItsCurrencysDecimals) {
  EXPECT_EQ(Parse(" 12.5 ")->ToString(), "12.50");
  EXPECT_EQ(Parse("0000000000000007")->ToString(), "7.00");
  EXPECT_EQ(Parse(".05")->ToString(), "0.05");
  EXPECT_EQ(Parse("100", "JPY")->ToString(), "100");
  EXPECT_EQ(Parse("999999999999.9999", "CLF")->ToString(), "999999999999.9999");
}

TEST(Amount, SaysWhyItRefuses) {
  EXPECT_THAT(Parse("").status(), IsInvalid("amount: is required"));
  for (const char* text : {"0", "0.00", "-1", "-0"}) {
    EXPECT_THAT(Parse(text).status(), IsInvalid("more than zero")) << text;
  }
  for (const char* text : {"1e3", "NaN", "Infinity", "0x10", "1,50", "1 000", "1.2.3", ".", "١"}) {
    EXPECT_THAT(Parse(text).status(), IsInvalid("must be digits")) << text;
  }
  EXPECT_THAT(Parse("1000000000000").status(), IsInvalid("12 whole digits"));
  EXPECT_THAT(Parse("1.005").status(), IsInvalid("USD has 2 decimals"));
  EXPECT_THAT(Parse("1.000").status(), IsInvalid("USD has 2 decimals"));
  EXPECT_THAT(Parse("1.5", "JPY").status(), IsInvalid("JPY has 0 decimals"));
}

TEST(Amount, ChangesCurrencyOnlyWithoutRounding) {
  const Currency yen = *Currency::Parse("JPY");
  EXPECT_EQ(Amount::Relabel("100.00", yen)->ToString(), "100");
  EXPECT_EQ(Amount::Relabel("100", *Currency::Parse("KWD"))->ToString(), "100.000");
  EXPECT_THAT(Amount::Relabel("12.50", yen).status(), IsInvalid("never rounded"));
}

RC_GTEST_PROP(Amount, KeepsEveryCent, ()) {
  const int64_t cents = *rc::gen::inRange<int64_t>(1, 100'000'000'000'000);
  const std::string text = absl::StrFormat("%d.%02d", cents / 100, cents % 100);
  RC_ASSERT(Parse(text).value().ToString() == text);
}

}  // namespace
}  // namespace gridworks::payments
