#include "gateway/auth/github.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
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

// A profile is about 2 KB, and a page of 100 teams about 400 KB.
constexpr size_t kMaxReplyBytes = size_t{256} << 10;
constexpr size_t kMaxPageBytes = size_t{2} << 20;
constexpr int kMaxPages = 50;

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

absl::StatusOr<json> ReadJson(const absl::StatusOr<http::Response>& response,
                              json::value_t type = json::value_t::object) {
  if (!response.ok()) return Failure("github_unreachable", response.status().message());
  json value = json::parse(*response->body, nullptr, /*allow_exceptions=*/false);
  if (response->status != 200 || value.type() != type) {
    return Failure("github_error", absl::StrCat("expected JSON; HTTP status ", response->status));
  }
  return value;
}

absl::StatusOr<std::string> ReadToken(const absl::StatusOr<http::Response>& response) {
  ASSIGN_OR_RETURN(const json reply, ReadJson(response));
  std::string token = TextField(reply, "access_token");
  if (!token.empty() && std::ranges::all_of(token, absl::ascii_isgraph)) return token;
  // GitHub's refusals come with HTTP 200.
  return Failure(GitHub::ErrorCode(TextField(reply, "error")), "no token was given");
}

absl::StatusOr<User> ReadUser(const absl::StatusOr<http::Response>& response) {
  ASSIGN_OR_RETURN(const json profile, ReadJson(response));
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

// An organization as "org", and a team as "org/team".
std::string EntryFor(const json& membership) {
  const auto organization = membership.find("organization");
  return absl::AsciiStrToLower(
      organization == membership.end()
          ? TextField(membership, "login")
          : absl::StrCat(TextField(*organization, "login"), "/", TextField(membership, "slug")));
}

bool HasNextPage(const http::Response& response) {
  return std::ranges::any_of(response.headers, [](const auto& header) {
    return absl::EqualsIgnoreCase(header.first, "Link") &&
           absl::StrContains(header.second, R"(rel="next")");
  });
}

}  // namespace

GitHub::GitHub(const AuthOptions& options)
    : app_(options.github),
      allowed_(options.allowed),
      callback_url_(options.public_url.Origin() + "/auth/callback") {}

std::string GitHub::AuthorizeUrl(const Attempt& attempt, bool choose_account) const {
  const http::Form query = {{"client_id", app_.client_id},
                            {"redirect_uri", callback_url_},
                            {"state", attempt.state},
                            {"code_challenge", attempt.CodeChallenge()},
                            {"code_challenge_method", "S256"}};
  return absl::StrCat(app_.browser_url.Url(), "/login/oauth/authorize?", query.Encode(),
                      allowed_.organizations.empty() ? "" : "&scope=read%3Aorg",
                      choose_account ? "&prompt=select_account" : "");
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
  const absl::StatusOr<std::string> token =
      ReadToken(co_await client_.Fetch(app_.url, exchange, kMaxReplyBytes));
  if (!token.ok()) co_return token.status();

  const std::string profile = "/user";
  CO_ASSIGN_OR_RETURN(User user, ReadUser(co_await Get(profile, *token, kMaxReplyBytes)));
  for (const bool teams : {false, true}) {
    const auto is_of_this_kind = [teams](const std::string& entry) {
      return absl::StrContains(entry, '/') == teams;
    };
    if (allowed_.Admits(user) || std::ranges::none_of(allowed_.organizations, is_of_this_kind))
      continue;
    CO_ASSIGN_OR_RETURN(user.organization,
                        co_await FindMembership(teams ? "teams" : "orgs", *token));
  }
  co_return user;
}

Task<absl::StatusOr<http::Response>> GitHub::Get(const std::string& target,
                                                 const std::string& token, size_t max_bytes) {
  const http::Request request{
      .method = "GET",
      .target = target,
      .headers = {{"Accept", "application/vnd.github+json"}, {"Authorization", "Bearer " + token}}};
  co_return co_await client_.Fetch(app_.api_url, request, max_bytes);
}

Task<absl::StatusOr<std::string>> GitHub::FindMembership(const char* list,
                                                         const std::string& token) {
  for (int page = 1; page <= kMaxPages; ++page) {
    // Built here, so that the token never follows a link to another host.
    const std::string target = absl::StrCat("/user/", list, "?per_page=100&page=", page);
    const absl::StatusOr<http::Response> response = co_await Get(target, token, kMaxPageBytes);
    CO_ASSIGN_OR_RETURN(const json memberships, ReadJson(response, json::value_t::array));
    for (const json& membership : memberships) {
      if (allowed_.organizations.contains(EntryFor(membership))) co_return EntryFor(membership);
    }
    if (!HasNextPage(*response)) co_return "";
  }
  co_return Failure("github_error",
                    absl::StrCat("the user has over ", kMaxPages, " pages of ", list));
}

std::string GitHub::ErrorCode(absl::string_view error) {
  const bool known = std::ranges::find(kKnownErrors, error) != kKnownErrors.end();
  return std::string(known ? error : "github_error");
}

}  // namespace gridworks::gateway
