#include "services/payments/rules/search.h"

#include "services/payments/rules/order.h"
#include "tests/services/platform/matchers.h"

namespace gridworks::payments {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Search::Word> WordsOf(const char* query) { return Search::Parse(query).value().words; }

TEST(Search, SplitsAtAnyWhiteSpaceAndFoldsCase) {
  std::vector<std::string> texts;
  for (const auto& word : WordsOf(" CAFE\u0301\tstraße\u00A0\r\nx ")) texts.push_back(word.text);
  EXPECT_THAT(texts, ElementsAre("café", "strasse", "x"));
  EXPECT_THAT(Search::Parse("a\x01").status(), IsInvalid("query: must not contain control"));
}

TEST(Search, TriesEveryReadingOfAnAmount) {
  EXPECT_THAT(WordsOf("1,480")[0].amounts, ElementsAre("1480", "1.480"));
  EXPECT_THAT(WordsOf("12,50€")[0].amounts, ElementsAre("12.50"));
  for (const char* query : {"$1,480.50", "1.480,50", "1’480.50", "1\u202F480,50"}) {
    for (const auto& word : WordsOf(query)) EXPECT_THAT(word.amounts, Contains("1480.50")) << query;
  }
  for (const char* query : {"rent", "1e3", "-5", "1.2.3", "1234567890123"}) {
    EXPECT_THAT(WordsOf(query)[0].amounts, IsEmpty()) << query;
  }
}

TEST(Order, IsReadInAnyCaseAndSpacing) {
  EXPECT_EQ(Order::Parse(" ").value(), Order::Parse("create_time desc").value());
  EXPECT_EQ(Order::Parse(" Amount  DESC ").value(), (Order{Order::kAmount, true}));
  EXPECT_EQ(Order::Parse("name asc").value(), (Order{Order::kName, false}));
  EXPECT_THAT(Order::Parse("name, amount").status(), IsInvalid("order_by: must be"));
}

}  // namespace
}  // namespace gridworks::payments
