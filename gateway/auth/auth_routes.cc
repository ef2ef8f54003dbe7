#include "gateway/auth/auth_routes.h"

#include "gateway/http/json.h"
#include "services/platform/auth/token.h"
#include "services/platform/base/cause.h"
#include "services/platform/base/log.h"
#include "services/platform/base/random.h"

namespace gridworks::gateway {
namespace {

using http::Request;
using http::Response;
using nlohmann::json;

// Nothing can revoke it.
constexpr absl::Duration kScriptTokenLifetime = absl::Hours(1);

Response BackToLogin(const std::string& error, const std::string& return_to) {
  return Response::Redirect("/login?" +
                            http::Form({{"error", error}, {"return_to", return_to}}).Encode());
}

Response Unavailable(const absl::Status& status) { return http::JsonError(503, status); }

json Describe(const std::optional<User>& user) {
  if (!user) return nullptr;
  return {
      {"login", user->login}, {"name", user->name}, {"githubId", std::to_string(user->github_id)}};
}

}  // namespace

AuthRoutes::AuthRoutes(EventLoop& loop, const AuthOptions& options, SignInStore& sign_ins,
                       SocketAuth& sockets)
    : loop_(loop),
      token_keys_(options.token_keys),
      cookies_(options),
      github_(options),
      sign_ins_(sign_ins),
      sockets_(sockets) {}

Task<Response> AuthRoutes::Login(const Request& request) {
  Response response;
  const std::string browser_secret = cookies_.KeepGuest(request, response);
  const Attempt attempt = Attempt::Begin(token_keys_, browser_secret,
                                         request.Query().Get("return_to"), loop_.WallTime());
  response.status = 302;
  co_return response.Add("Location", github_.AuthorizeUrl(attempt))
      .Add("Cache-Control", "no-store");
}

Task<Response> AuthRoutes::Callback(const Request& request) {
  const http::Form query = request.Query();
  const std::optional<Attempt> attempt =
      Attempt::Resume(token_keys_, cookies_.GuestSecret(request).value_or(""), query.Get("state"),
                      loop_.WallTime());
  if (!attempt)
    co_return BackToLogin("invalid_state", Attempt::ClaimedReturnTo(query.Get("state")));
  const std::string code = query.Get("code");
  if (const std::string error = query.Get("error"); !error.empty() || code.empty()) {
    co_return BackToLogin(GitHub::ErrorCode(error), attempt->return_to);
  }

  const absl::StatusOr<User> user = co_await github_.Identify(code, *attempt);
  const absl::string_view trace_id = request.context.trace.id();
  if (!user.ok()) {
    const std::string error(user.status().message());
    LogWarning("GitHub did not sign a user in",
               {{"error", error}, {"cause", CauseOf(user.status())}, {"trace_id", trace_id}});
    co_return BackToLogin(error, attempt->return_to);
  }

  const std::string secret = RandomHex(32);
  const std::string hash = Digest(secret);
  const std::optional<std::string> replaced = Cookies::SessionHash(request);
  const absl::Status created = co_await sign_ins_.Create(request.context, hash, *user, replaced);
  if (!created.ok()) {
    co_return BackToLogin(postgres::IsBusy(created) ? "busy" : "database_unavailable",
                          attempt->return_to);
  }

  LogInfo("signed in", {{"user", sign_ins_.OwnerOf(*user).id()}, {"trace_id", trace_id}});
  Response response = Response::Redirect(attempt->return_to);
  cookies_.StartSession(secret, response);
  co_return response;
}

Task<Response> AuthRoutes::Me(const Request& request) {
  const auto user = co_await CurrentUser(request);
  if (!user.ok()) co_return Unavailable(user.status());
  const std::optional<auth::Owner> guest = cookies_.Guest(request);
  const json guest_tag = guest ? json(Digest(guest->id())) : json(nullptr);
  Response response = http::JsonResponse(200, {{"user", Describe(*user)}, {"guestTag", guest_tag}});
  // Only if there is none: a slow answer must not bring back the guest that a sign-out replaced.
  if (!guest) cookies_.KeepGuest(request, response);
  co_return response;
}

Task<Response> AuthRoutes::Logout(const Request& request) {
  Response response;
  response.status = 204;
  const std::optional<std::string> hash = Cookies::SessionHash(request);
  if (!hash) co_return response;
  const absl::Status removed = co_await sign_ins_.SignOut(request.context, *hash);
  if (!removed.ok()) co_return Unavailable(removed);
  sockets_.Recheck(*hash);
  cookies_.EndSession(response);
  co_return response;
}

Task<Response> AuthRoutes::Token(const Request& request) {
  const auto user = co_await CurrentUser(request);
  if (!user.ok()) co_return Unavailable(user.status());
  if (!user->has_value()) co_return http::JsonError(401, "Sign in to get a token.");
  const auth::Caller caller{.owner = sign_ins_.OwnerOf(**user),
                            .guest = cookies_.Guest(request),
                            .expire_time = loop_.WallTime() + kScriptTokenLifetime};
  const json body = {{"token", auth::MintToken(token_keys_, caller)},
                     {"expireTime", absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", caller.expire_time,
                                                     absl::UTCTimeZone())}};
  co_return http::JsonResponse(200, body);
}

Task<absl::StatusOr<std::optional<User>>> AuthRoutes::CurrentUser(const Request& request) {
  const std::optional<std::string> hash = Cookies::SessionHash(request);
  if (!hash) co_return std::nullopt;
  const std::vector hashes = {*hash};
  const auto found = co_await sign_ins_.Find(request.context, hashes);
  if (!found.ok()) co_return found.status();
  if (found->users.empty()) co_return std::nullopt;
  co_return found->users.begin()->second;
}

}  // namespace gridworks::gateway
