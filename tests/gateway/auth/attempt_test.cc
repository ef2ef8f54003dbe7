#include "gateway/auth/attempt.h"

#include <gtest/gtest.h>

#include "gateway/pages/pages.h"

namespace gridworks::gateway {
namespace {

constexpr absl::Time kNow = absl::FromUnixSeconds(1000);

TEST(SafeReturnTo, KeepsAPageOfThisSite) {
  for (const char* page : {"/", "/payments", "/payments?query=a%20b", "/battleship/0a-1b"}) {
    EXPECT_EQ(SafeReturnTo(page), page);
  }
}

TEST(SafeReturnTo, SendsAllElseHome) {
  for (const char* target :
       {"", "payments", "//example.com", "/\\example.com", "/\t/example.com", "/%09/example.com",
        "https://example.com/", "javascript:alert(1)", "/payments/../..//example.com",
        "/battleship//example", "/payments?\r\nSet-Cookie: a=b", "/auth/login"}) {
    EXPECT_EQ(SafeReturnTo(target), "/") << target;
  }
  EXPECT_EQ(SafeReturnTo("/payments?" + std::string(600, 'a')), "/");
}

TEST(Attempt, ResumesOnlyInItsOwnBrowserAndInTime) {
  const KeyRing keys({std::string(32, 'k')});
  const Attempt begun = Attempt::Begin(keys, "mine", "/payments", kNow);
  const Attempt resumed = Attempt::Resume(keys, "mine", begun.state, kNow).value();
  EXPECT_EQ(resumed.code_verifier, begun.code_verifier);
  EXPECT_EQ(resumed.return_to, "/payments");
  EXPECT_NE(Attempt::Begin(keys, "mine", "/payments", kNow).code_verifier, begun.code_verifier);

  EXPECT_FALSE(Attempt::Resume(keys, "yours", begun.state, kNow));
  EXPECT_FALSE(Attempt::Resume(keys, "", begun.state, kNow));
  EXPECT_FALSE(Attempt::Resume(keys, "mine", begun.state, kNow + Attempt::kLifetime));
}

TEST(Attempt, BelievesOnlyAPageOfThisSiteFromAnUncheckedState) {
  const KeyRing keys({std::string(32, 'k')});
  EXPECT_EQ(Attempt::ClaimedReturnTo(Attempt::Begin(keys, "", "/sequence", kNow).state),
            "/sequence");
  EXPECT_EQ(Attempt::ClaimedReturnTo(keys.Wrap("", "a 1 //example.com")), "/");
  EXPECT_EQ(Attempt::ClaimedReturnTo("%"), "/");
  EXPECT_EQ(Attempt::ClaimedReturnTo(""), "/");
}

TEST(Attempt, MakesTheChallengeOfRfc7636) {
  const Attempt attempt{.code_verifier = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"};
  EXPECT_EQ(attempt.CodeChallenge(), "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM");
}

}  // namespace
}  // namespace gridworks::gateway
