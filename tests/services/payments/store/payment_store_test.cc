#include "services/payments/store/payment_store.h"

#include "tests/services/platform/matchers.h"
#include "tests/services/platform/postgres/test_database.h"

namespace gridworks::payments {
namespace {

NewPayment Paying(const char* name, const char* amount = "1", const char* currency = "USD") {
  v1::CreatePaymentRequest request;
  request.set_name(name);
  request.set_amount(amount);
  request.set_currency_code(currency);
  request.mutable_grid()->add_rows("row");
  return NewPayment::Parse(request).value();
}

std::string Names(const Page& page) {
  std::string names;
  for (const v1::Payment& payment : page.payments) names += payment.name();
  return names;
}

struct PaymentStoreTest : testing::Test {
  std::string Create(const NewPayment& payment) { return store.Create({}, payment).value().id(); }

  std::unique_ptr<postgres::Connection> db =
      ConnectTo(postgres::NewDatabase(), {"payments", Migrations()});
  PaymentStore store{*db, auth::Owner::User("github.com", 1)};
};

TEST_F(PaymentStoreTest, AnswersARepeatedRequestWithItsFirstPayment) {
  const std::string id = store.Create("key", Paying("a")).value().id();
  EXPECT_EQ(store.Create("key", Paying("a")).value().id(), id);
  EXPECT_TRUE(absl::IsAlreadyExists(store.Create("key", Paying("b")).status()));
  EXPECT_EQ(CountRows(*db, "payments.payments"), 1);
}

TEST_F(PaymentStoreTest, KeepsOwnersApart) {
  const std::string id = store.Create("key", Paying("a")).value().id();
  PaymentStore other(*db, auth::Owner::User("github.com", 2));
  EXPECT_TRUE(absl::IsNotFound(other.Get(id).status()));
  EXPECT_TRUE(absl::IsNotFound(other.Update(id, {}).status()));
  EXPECT_TRUE(absl::IsNotFound(other.SetDeleted(id, true).status()));
  EXPECT_THAT(other.GetAll({id}).value(), testing::IsEmpty());
  EXPECT_FALSE(other.FindRepeat("key", Paying("a")).value().has_value());
  EXPECT_EQ(Names(other.List({}, {}, 10).value()), "");
}

TEST_F(PaymentStoreTest, PagesNewestFirstWithExactTotalsOnTheFirstPage) {
  for (const auto& payment : {Paying("a", "0.10"), Paying("b", "0.20"), Paying("c", "5", "JPY")}) {
    Create(payment);
  }
  const Page first = store.FirstPageWithTotals({}, 2).value();
  EXPECT_EQ(Names(first), "cb");
  ASSERT_EQ(first.totals.size(), 2);
  EXPECT_EQ(first.totals[0].amount() + first.totals[0].currency_code(), "5JPY");
  EXPECT_EQ(first.totals[1].amount() + first.totals[1].currency_code(), "0.30USD");

  Create(Paying("d"));
  const Page last = store.List({}, first.next, 2).value();
  EXPECT_EQ(Names(last), "a");
  EXPECT_FALSE(last.next.has_value());
}

TEST_F(PaymentStoreTest, SearchesForWildcardsAsPlainText) {
  for (const char* name : {"100%", "1000"}) Create(Paying(name));
  EXPECT_EQ(Names(store.List({.search_key = "0%"}, {}, 10).value()), "100%");
}

TEST_F(PaymentStoreTest, ListsADeletedPaymentApartUntilItIsRestored) {
  const std::string id = Create(Paying("a"));
  EXPECT_TRUE(store.SetDeleted(id, true).value().has_delete_time());
  EXPECT_EQ(Names(store.List({}, {}, 10).value()), "");
  EXPECT_EQ(Names(store.List({.deleted = true}, {}, 10).value()), "a");
  EXPECT_FALSE(store.SetDeleted(id, false).value().has_delete_time());
  EXPECT_EQ(Names(store.List({}, {}, 10).value()), "a");
}

}  // namespace
}  // namespace gridworks::payments
