#include "gateway/auth/options.h"

#include <gtest/gtest.h>

namespace gridworks::gateway {
namespace {

std::string ApiUrl(const std::string& github_url, const std::string& api_url = "") {
  const Settings settings({{"GRIDWORKS_TOKEN_KEYS", KeyRing::NewKey()},
                           {"GRIDWORKS_GITHUB_CLIENT_ID", "id"},
                           {"GRIDWORKS_GITHUB_CLIENT_SECRET", "secret"},
                           {"GRIDWORKS_GITHUB_URL", github_url},
                           {"GRIDWORKS_GITHUB_API_URL", api_url}});
  return AuthOptions::FromSettings(settings, 8080).value().github.api_url.Url();
}

TEST(AuthOptions, FindsTheApiOfEachKindOfGitHub) {
  EXPECT_EQ(ApiUrl(""), "https://api.github.com");
  EXPECT_EQ(ApiUrl("https://acme.ghe.com"), "https://api.acme.ghe.com");
  EXPECT_EQ(ApiUrl("https://Acme.GHE.com/"), "https://api.acme.ghe.com");
  EXPECT_EQ(ApiUrl("https://git.example:8443"), "https://git.example:8443/api/v3");
  EXPECT_EQ(ApiUrl("https://notghe.com"), "https://notghe.com/api/v3");
  EXPECT_EQ(ApiUrl("https://acme.ghe.com", "https://api.example"), "https://api.example");
}

}  // namespace
}  // namespace gridworks::gateway
