#include "services/payments/rules/payment.h"

#include <set>

#include "tests/services/platform/matchers.h"

namespace gridworks::payments {
namespace {

v1::CreatePaymentRequest Request(const char* name, const char* amount, const char* currency) {
  v1::CreatePaymentRequest request;
  request.set_name(name);
  request.set_amount(amount);
  request.set_currency_code(currency);
  request.mutable_grid()->add_rows("row");
  return request;
}

std::string Fingerprint(const v1::CreatePaymentRequest& request) {
  return NewPayment::Parse(request).value().Fingerprint();
}

TEST(Name, IsTrimmedAndOtherwiseKept) {
  for (const std::string name :
       {"=1+1", "<script>", "'; --", "100%_", "a  b", "👨‍👩‍👧"}) {
    EXPECT_EQ(Name::Parse("\u00A0" + name + " \n").value().text(), name);
  }
}

TEST(Name, IsCountedInCharactersNotBytes) {
  std::string name;
  for (int i = 0; i < 200; ++i) name += "字";
  EXPECT_TRUE(Name::Parse(name).ok());
  EXPECT_THAT(Name::Parse(name + "x").status(), IsInvalid("name: must have at most 200"));
}

TEST(Name, MustBeOneVisibleLine) {
  for (const char* name : {"", "  ", "\u200B"}) {
    EXPECT_THAT(Name::Parse(name).status(), IsInvalid("name: must not be empty"));
  }
  for (const std::string& name : {std::string("a\0b", 3), {"a\nb"}, {"a\u0085b"}, {"a\u2028b"}}) {
    EXPECT_THAT(Name::Parse(name).status(), IsInvalid("name: must not contain control"));
  }
  EXPECT_THAT(Name::Parse("a\xFF").status(), IsInvalid("name: must be valid UTF-8"));
}

TEST(Day, IsOneOfTheCalendar) {
  EXPECT_EQ(Day::Parse(" 2024-02-29\n", "day")->ToString(), "2024-02-29");
  for (const char* text : {"2026-02-29", "2026-13-01", "2026-04-00", "0000-01-01"}) {
    EXPECT_THAT(Day::Parse(text, "day").status(), IsInvalid("day: is not a day of the calendar"));
  }
  for (const char* text : {"", "today", "31/03/2026", "2026-3-1", "2026-03-31T00:00:00Z"}) {
    EXPECT_THAT(Day::Parse(text, "day").status(), IsInvalid("day: must be a day written as"));
  }
}

TEST(NewPayment, NeedsAGrid) {
  v1::CreatePaymentRequest request = Request("a", "1", "");
  request.clear_grid();
  EXPECT_THAT(NewPayment::Parse(request).status(), IsInvalid("grid:"));
}

TEST(NewPayment, TheFingerprintFollowsTheMeaning) {
  const v1::CreatePaymentRequest request = Request("Tea", "2.5", "");
  // Stored payments hold fingerprints like this one.
  EXPECT_EQ(Fingerprint(request), "pxMONSdcw4Ujsp51tTiPyw7D1DE9m6ViB-otBVlvOys");
  EXPECT_EQ(Fingerprint(request), Fingerprint(Request(" Tea", "02.50", "usd")));

  v1::CreatePaymentRequest other_grid = request;
  other_grid.mutable_grid()->set_rows(0, "wor");
  const std::set<std::string> distinct = {
      Fingerprint(request), Fingerprint(other_grid), Fingerprint(Request("tea", "2.5", "")),
      Fingerprint(Request("Tea", "25", "")), Fingerprint(Request("Tea", "2.5", "EUR"))};
  EXPECT_EQ(distinct.size(), 5U);
}

TEST(Correct, ChangesOnlyWhatIsGiven) {
  v1::Payment payment;
  payment.set_name("Tea");
  payment.set_amount("12.00");
  payment.set_currency_code("EUR");
  v1::UpdatePaymentRequest change;
  change.set_currency_code("jpy");
  const Details details = Correct(payment, change).value().value();
  EXPECT_EQ(details.name.text(), "Tea");
  EXPECT_EQ(details.amount.ToString(), "12");
  EXPECT_EQ(details.amount.currency().code(), "JPY");

  payment.mutable_delete_time();
  EXPECT_TRUE(absl::IsFailedPrecondition(Correct(payment, change).status()));
}

TEST(Correct, RefusesAStaleEtagOrAFullHistoryUnlessNothingWouldChange) {
  v1::Payment payment;
  payment.set_name("Tea");
  payment.set_amount("12.00");
  payment.set_currency_code("EUR");
  payment.set_paid_date("2026-03-31");
  payment.set_etag("new");
  v1::UpdatePaymentRequest change;
  change.set_paid_date("2026-03-30");
  change.set_etag("old");
  EXPECT_TRUE(absl::IsAborted(Correct(payment, change).status()));
  change.set_etag("new");
  EXPECT_TRUE(Correct(payment, change).value().has_value());
  payment.set_change_count(kMaxChanges);
  EXPECT_TRUE(absl::IsResourceExhausted(Correct(payment, change).status()));

  change.set_etag("old");
  change.set_paid_date("2026-03-31");
  change.set_amount("12");
  EXPECT_FALSE(Correct(payment, change).value().has_value());
}

}  // namespace
}  // namespace gridworks::payments
