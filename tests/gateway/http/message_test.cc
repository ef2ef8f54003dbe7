#include "gateway/http/message.h"

#include <gtest/gtest.h>

namespace gridworks::http {
namespace {

TEST(Request, FindsACookieAmongOtherProgramsOnes) {
  const Request request{
      .headers = {{"cookie", R"(junk; xa=1;json={"a":"b"};  a = x=y ; a=2)"}, {"Cookie", "b=3"}}};
  EXPECT_EQ(request.Cookie("a"), "x=y");
  EXPECT_EQ(request.Cookie("b"), "3");
  EXPECT_EQ(request.Cookie("A"), "");
}

TEST(Request, ReadsAListWithWeights) {
  const Request request{.headers = {{"Accept-Encoding", "GZIP;q=0.5, br ; q=0.0, zstd"}}};
  EXPECT_TRUE(request.Lists("accept-encoding", "gzip"));
  EXPECT_TRUE(request.Lists("accept-encoding", "zstd"));
  EXPECT_FALSE(request.Lists("accept-encoding", "br"));
  EXPECT_FALSE(request.Lists("accept-encoding", "zip"));
}

TEST(Form, TakesWhatBrowsersLeaveUnescaped) {
  const Form form = Request{.target = "/p?a=[1]|2+3%2B&broken=%zz&empty&a=second"}.Query();
  EXPECT_EQ(form.Get("a"), "[1]|2 3+");
  EXPECT_EQ(form.Get("broken"), "");
}

TEST(Form, AnyTextStaysOneValue) {
  const std::string text = "a&b=c #\r\n%+é";
  const std::string encoded = Form({{"x", text}}).Encode();
  EXPECT_EQ(encoded, "x=a%26b%3Dc%20%23%0D%0A%25%2B%C3%A9");
  EXPECT_EQ(Form::Parse(encoded).Get("x"), text);
}

}  // namespace
}  // namespace gridworks::http
