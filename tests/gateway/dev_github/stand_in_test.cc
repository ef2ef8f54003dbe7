#include "gateway/dev_github/stand_in.h"

#include <gtest/gtest.h>

#include "tests/services/platform/fake_loop.h"

namespace gridworks::dev_github {
namespace {

// What a client is told when it trades a code in after `delay`.
http::Form TradeCodeAfter(std::chrono::seconds delay) {
  FakeLoop loop;
  StandIn stand_in(loop);
  const std::string client = "client_id=gridworks-stand-in";
  const http::Response redirect = stand_in.Handle(
      {.method = "POST",
       .target = "/login/oauth/authorize?redirect_uri=http://localhost/auth/callback&" + client,
       .body = "name=ada"});
  const std::string code =
      http::Request{.target = redirect.headers.at(0).second}.Query().Get("code");
  loop.Advance(delay);
  const http::Response reply =
      stand_in.Handle({.method = "POST",
                       .target = "/login/oauth/access_token",
                       .body = client + "&client_secret=gridworks-stand-in-secret&code=" + code});
  return http::Form::Parse(*reply.body);
}

TEST(StandIn, ACodeLastsTenMinutes) {
  EXPECT_NE(TradeCodeAfter(std::chrono::seconds(599)).Get("access_token"), "");
  EXPECT_EQ(TradeCodeAfter(std::chrono::seconds(600)).Get("error"), "bad_verification_code");
}

}  // namespace
}  // namespace gridworks::dev_github
