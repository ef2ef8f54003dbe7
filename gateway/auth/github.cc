#include "gateway/auth/github.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "gateway/http/json.h"
#include "services/platform/base/cause.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::gateway {
namespace {

using nlohmann::json;

// Those that the login page can explain.
constexpr std::array<absl::string_view, 5> kKnownErrors = {
    "access_denied", "bad_verification_code", "incorrect_client_credentials",
    "redirect_uri_mismatch", "unverified_user_email"};

// `cause` is logged, so it must never quote a body, which may hold a token.
absl::Status Failure(absl::string_view code, absl::string_view cause) {
  return WithCause(absl::UnauthenticatedError(code), cause);
}

// Empty unless it is a string: a profile's name may be null. A value is never copied unseen, since
// that takes stack for each level of its nesting.
std::string TextField(const json& object, const char* name) {
  const auto value = object.find(name);
  return value != object.end() && value->is_string() ? value->get<std::string>() : "";
}

absl::StatusOr<json> ReadObject(const absl::StatusOr<http::Response>& response) {
  if (!response.ok()) return Failure("github_unreachable", response.status().message());
  json object = json::parse(*response->body, nullptr, /*allow_exceptions=*/false);
  if (response->status != 200 || !object.is_object()) {
    return Failure("github_error", absl::StrCat("expected JSON; HTTP status ", response->status));
  }
  return object;
}

absl::StatusOr<std::string> ReadToken(const absl::StatusOr<http::Response>& response) {
  ASSIGN_OR_RETURN(const json reply, ReadObject(response));
  std::string token = TextField(reply, "access_token");
  if (!token.empty() && std::ranges::all_of(token, absl::ascii_isgraph)) return token;
  // GitHub's refusals come with HTTP 200.
  return Failure(GitHub::ErrorCode(TextField(reply, "error")), "no token was given");
}

absl::StatusOr<User> ReadUser(const absl::StatusOr<http::Response>& response) {
  ASSIGN_OR_RETURN(const json profile, ReadObject(response));
  const auto id = profile.find("id");
  User user{.github_id = id != profile.end() && id->is_number_integer() ? id->get<int64_t>() : 0,
            .login = TextField(profile, "login"),
            .name = TextField(profile, "name")};
  if (user.github_id <= 0 || user.login.empty()) {
    return Failure("github_error", "the profile has no id or login");
  }
  // PostgreSQL cannot store one, and it is no reason to lock somebody out.
  std::erase(user.login, '\0');
  std::erase(user.name, '\0');
  return user;
}

}  // namespace

GitHub::GitHub(const AuthOptions& options)
    : app_(options.github), callback_url_(options.public_url.Origin() + "/auth/callback") {}

std::string GitHub::AuthorizeUrl(const Attempt& attempt) const {
  const http::Form query = {{"client_id", app_.client_id},
                            {"redirect_uri", callback_url_},
                            {"state", attempt.state},
                            {"code_challenge", attempt.CodeChallenge()},
                            {"code_challenge_method", "S256"}};
  return absl::StrCat(app_.browser_url.Url(), "/login/oauth/authorize?", query.Encode());
}

Task<absl::StatusOr<User>> GitHub::Identify(const std::string& code, const Attempt& attempt) {
  const http::Form form = {{"client_id", app_.client_id},
                           {"client_secret", app_.client_secret},
                           {"code", code},
                           {"redirect_uri", callback_url_},
                           {"code_verifier", attempt.code_verifier}};
  const http::Request exchange{.method = "POST",
                               .target = "/login/oauth/access_token",
                               .headers = {{"Accept", "application/json"},
                                           {"Content-Type", "application/x-www-form-urlencoded"}},
                               .body = form.Encode()};
  const absl::StatusOr<std::string> token = ReadToken(co_await client_.Fetch(app_.url, exchange));
  if (!token.ok()) co_return token.status();

  const http::Request profile{.method = "GET",
                              .target = "/user",
                              .headers = {{"Accept", "application/vnd.github+json"},
                                          {"Authorization", "Bearer " + *token}}};
  co_return ReadUser(co_await client_.Fetch(app_.api_url, profile));
}

std::string GitHub::ErrorCode(absl::string_view error) {
  const bool known = std::ranges::find(kKnownErrors, error) != kKnownErrors.end();
  return std::string(known ? error : "github_error");
}

}  // namespace gridworks::gateway
