#include "gateway/site.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "gateway/auth/refusal.h"
#include "gateway/pages/pages.h"
#include "services/platform/base/log.h"
#include "services/platform/base/program.h"

namespace gridworks::gateway {
namespace {

using http::Request;
using http::Response;

// Anyone can cause these warnings, as often as they like.
constexpr std::chrono::minutes kWarningPeriod{1};
constexpr size_t kMaxLoggedOrigin = 300;

http::Headers SecurityHeaders(const WebAddress& public_url, bool development) {
  // Not every browser counts a websocket as 'self'. The devtools write their styles inline.
  const std::string policy = absl::StrCat(
      "default-src 'none'; script-src 'self'; font-src 'self'; img-src 'self' data:; ",
      "style-src 'self'", development ? " 'unsafe-inline'" : "", "; connect-src 'self' ",
      public_url.secure ? "wss://" : "ws://", public_url.Authority(),
      "; base-uri 'none'; form-action 'self'; frame-ancestors 'none'");
  http::Headers headers = {{"Content-Security-Policy", policy},
                           {"Cross-Origin-Opener-Policy", "same-origin"},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"Referrer-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"X-Frame-Options", "DENY"}};
  if (public_url.secure) headers.emplace_back("Strict-Transport-Security", "max-age=31536000");
  return headers;
}

// Who shares a turn at the database. A cookie or a key costs nothing to make up, so the address is
// the better name, if it is one client's.
std::string PartyOf(const Request& request) {
  if (!request.client.network.empty()) return "address " + request.client.network;
  return "client " +
         Cookies::SessionHash(request).value_or(Digest(request.Header("Authorization")));
}

}  // namespace

struct Site::Route {
  enum Kind {
    kGet,
    // A GET that a person's browser navigates to, and whose cookies therefore matter.
    kNavigation,
    // These three act with the browser's cookies, so they must come from this site's own pages.
    kPost,
    kDelete,
    kUpgrade,
    // Its handler decides on the method, and ignores cookies.
    kConnect,
  };

  bool Serves(absl::string_view path) const {
    absl::string_view prefix = name;
    return absl::ConsumeSuffix(&prefix, "*") ? absl::StartsWith(path, prefix) : path == name;
  }

  bool Takes(const Request& request) const {
    return kind == kConnect || (request.IsGet() ? "GET, HEAD" : request.method) == Methods();
  }

  std::string Methods() const {
    if (kind == kPost) return "POST";
    return kind == kDelete ? "DELETE" : "GET, HEAD";
  }

  // The path, which is also its label in logs and metrics. A "*" stands for any rest.
  const char* name;
  Kind kind;
  Task<Response> (Site::*handler)(const Request&);
};

std::span<const Site::Route> Site::Find(absl::string_view path) {
  static constexpr Route kPage = {"page", Route::kNavigation, &Site::Page};
  static constexpr Route kFile = {"file", Route::kGet, &Site::File};
  static constexpr auto kRoutes = std::to_array<Route>({
      {"/ws", Route::kUpgrade, &Site::Upgrade},
      {"/api/descriptors.binpb", Route::kGet, &Site::Api<&ConnectRoutes::Descriptors>},
      {"/api/grpc.json", Route::kGet, &Site::GrpcAddresses},
      {"/api/*", Route::kConnect, &Site::Api<&ConnectRoutes::Call>},
      {"/config.json", Route::kGet, &Site::Config},
      {"/.well-known/jwks.json", Route::kGet, &Site::ReceiptKeys},
      {"/healthz", Route::kGet, &Site::Alive},
      {"/readyz", Route::kGet, &Site::Ready},
      {"/auth/login", Route::kNavigation, &Site::Auth<&AuthRoutes::Login>},
      {"/auth/callback", Route::kGet, &Site::Auth<&AuthRoutes::Callback>},
      {"/auth/me", Route::kGet, &Site::Auth<&AuthRoutes::Me>},
      {"/auth/logout", Route::kPost, &Site::Auth<&AuthRoutes::Logout>},
      {"/auth/token", Route::kPost, &Site::Auth<&AuthRoutes::Token>},
      {"/auth/sign-ins", Route::kGet, &Site::Account<&AccountRoutes::ListSignIns>},
      {"/auth/sign-ins/*", Route::kDelete, &Site::Account<&AccountRoutes::EndSignIn>},
      {"/auth/keys", Route::kGet, &Site::Account<&AccountRoutes::ListKeys>},
      {"/auth/keys", Route::kPost, &Site::Account<&AccountRoutes::CreateKey>},
      {"/auth/keys/*", Route::kDelete, &Site::Account<&AccountRoutes::RevokeKey>},
      {"/auth/account", Route::kDelete, &Site::Account<&AccountRoutes::DeleteAccount>},
  });
  const auto* first = std::ranges::find_if(kRoutes, [&](const Route& r) { return r.Serves(path); });
  if (first == kRoutes.end()) return {IsPage(path) ? &kPage : &kFile, 1};
  return {first, std::find_if(first, kRoutes.end(), [&](const Route& r) {
            return absl::string_view(r.name) != first->name;
          })};
}

Site::Site(const EventLoop& loop, Metrics& metrics, SiteOptions options,
           const AuthOptions& auth_options, Parts parts)
    : options_(std::move(options)),
      auth_options_(auth_options),
      security_headers_(SecurityHeaders(auth_options.public_url, options_.development)),
      cookies_(auth_options),
      parts_(parts),
      requests_(metrics.Counters("http_requests_total", "HTTP requests, by route and code.")),
      wrong_origin_log_(loop, kWarningPeriod),
      lost_upgrade_log_(loop, kWarningPeriod) {}

http::BodyLimit Site::LimitFor(const Request& head) const {
  const bool is_call = Find(head.Path()).front().kind == Route::kConnect;
  return is_call ? parts_.connect.LimitFor(head) : http::BodyLimit::Small(head);
}

Task<Response> Site::Handle(Request request) {
  request.context.trace = Trace::From(request.Header(Trace::kHeader));
  request.client = options_.proxies.ClientOf(request);
  request.context.party = PartyOf(request);
  const std::span<const Route> routes = Find(request.Path());
  const Route& route = routes.front();
  Response response = co_await Answer(routes, request);
  if (!response.upgrade) {
    response.headers.insert(response.headers.end(), security_headers_.begin(),
                            security_headers_.end());
  }
  const std::string code = std::to_string(response.status);
  requests_.Add({{"route", route.name}, {"code", code}}).Increment();
  // The route's name, not the target, whose query may hold an OAuth code.
  const auto log = response.status >= 500 && request.Path() != "/readyz" ? LogInfo : LogDebug;
  log("request", {{"route", route.name},
                  {"code", code},
                  {"client", request.client.text},
                  {"trace_id", request.context.trace.id()}});
  co_return response;
}

Task<Response> Site::Answer(std::span<const Route> routes, const Request& request) {
  const std::string origin = auth_options_.public_url.Origin();
  const auto found = std::ranges::find_if(routes, [&](const Route& r) { return r.Takes(request); });
  if (found == routes.end()) {
    co_return Response::MethodNotAllowed(absl::StrJoin(
        routes, ", ", [](std::string* out, const Route& route) { *out += route.Methods(); }));
  }
  const Route& route = *found;
  if (route.kind == Route::kNavigation && IsUnderAnotherLoopbackName(request) &&
      std::ranges::all_of(request.target, absl::ascii_isgraph)) {
    co_return Response::Redirect(origin + request.target);
  }
  // Browsers always send an Origin with these. A script sends none, and has no cookies to abuse.
  if ((route.kind == Route::kPost || route.kind == Route::kDelete ||
       route.kind == Route::kUpgrade) &&
      !request.Header("Origin").empty() && request.Header("Origin") != origin) {
    if (wrong_origin_log_.Admit()) {
      LogWarning("refused a page whose origin is not GRIDWORKS_PUBLIC_URL",
                 {{"origin", request.Header("Origin").substr(0, kMaxLoggedOrigin)},
                  {"public_url", origin}});
    }
    co_return http::JsonError(403, absl::StrCat("The Origin must be ", origin, "."));
  }
  co_return co_await (this->*route.handler)(request);
}

Task<Response> Site::Page(const Request& request) {
  if (NeedsUser(request.Path(), auth_options_.guests)) {
    // If the database cannot say, the page is served and waits for it.
    const auto user = co_await parts_.auth.CurrentUser(request);
    if (user.ok() && !user->has_value()) {
      const http::Form query = {{"return_to", SafeReturnTo(request.target)}};
      co_return Response::Redirect("/login?" + query.Encode());
    }
  }
  co_return WebClient(request);
}

Task<Response> Site::File(const Request& request) {
  if (auto file = options_.files.Serve(request.Path(), request)) co_return *std::move(file);
  if (const auto page = PageBeforePunctuation(http::DecodePath(request.Path()).value_or(""))) {
    co_return Response::Redirect(*page);
  }
  const bool names_file =
      absl::StrContains(request.Path(), '.') || absl::StartsWith(request.Path(), "/assets/");
  if (names_file && !request.Lists("Accept", "text/html")) {
    co_return Response::Text(404, "There is no such file.");
  }
  // Probably a mistyped page, for which the web client has a friendlier answer.
  Request unconditional = request;
  std::erase_if(unconditional.headers, [](const auto& header) {
    return absl::EqualsIgnoreCase(header.first, "If-None-Match");
  });
  Response response = WebClient(unconditional);
  response.status = 404;
  co_return response;
}

Response Site::WebClient(const Request& request) const {
  Response response = options_.files.Serve("/index.html", request).value();
  cookies_.KeepGuest(request, response);
  return response;
}

Task<Response> Site::Config(const Request& request) {
  nlohmann::json config = {{"development", options_.development},
                           {"showSteps", options_.show_steps},
                           {"standIn", auth_options_.github.is_stand_in},
                           {"paymentsAddress", options_.payments_address},
                           {"paymentsTls", options_.services_tls},
                           {"publicUrl", auth_options_.public_url.Origin()},
                           {"version", std::string(Version())}};
  if (!auth_options_.guests) config["usersOnly"] = true;
  if (!auth_options_.allowed.organizations.empty()) config["readsOrganizations"] = true;
  // A browser hides from the page why its socket was refused.
  if (!parts_.browsers.Admit(request).ok()) config["tooManySockets"] = true;
  co_return http::JsonResponse(200, config);
}

Task<Response> Site::GrpcAddresses(const Request& /*request*/) {
  const WebAddress& site = auth_options_.public_url;
  const auto address = [&](const std::string& own) {
    return options_.public_grpc ? absl::StrCat(site.host, ":", site.port) : own;
  };
  const nlohmann::json body = {
      {"public", options_.public_grpc},
      {"tls", options_.public_grpc ? site.secure : options_.services_tls},
      {"addresses",
       {{"gridworks.grid.v1.GridService", address(options_.grid_address)},
        {"gridworks.game.v1.GameService", address(options_.game_address)},
        {"gridworks.payments.v1.PaymentService", address(options_.payments_address)}}}};
  co_return http::JsonResponse(200, body);
}

Task<Response> Site::ReceiptKeys(const Request& /*request*/) { return parts_.receipt_keys.Serve(); }

Task<Response> Site::Alive(const Request& /*request*/) { co_return Response::Text(200, "ok"); }

// Once started it ignores the database and the services: with them down there is still a page.
Task<Response> Site::Ready(const Request& /*request*/) {
  if (!parts_.server.has_started())
    co_return Response::Text(503, "starting; the log has the reason");
  co_return parts_.server.ready() ? Response::Text(200, "ok") : Response::Text(503, "draining");
}

Task<Response> Site::Upgrade(const Request& request) {
  if (!request.wants_websocket) {
    // Only a websocket client sends this header, and proxies pass it on.
    if (!request.Header("Sec-WebSocket-Key").empty() && lost_upgrade_log_.Admit()) {
      LogWarning(
          "a websocket request lost its upgrade; the proxy in front must use HTTP/1.1, and pass on "
          "the Upgrade and Connection headers");
    }
    co_return Response::Text(426, "This address takes a websocket.").Add("Upgrade", "websocket");
  }
  const bool binary = request.Lists("Sec-WebSocket-Protocol", kBinarySubprotocol);
  if (!binary && !request.Header("Sec-WebSocket-Protocol").empty()) {
    co_return http::JsonError(
        400, absl::StrCat("The subprotocol must be ", kBinarySubprotocol, ", or none for JSON."));
  }
  absl::StatusOr<std::shared_ptr<Credentials>> credentials;
  if (BearerAuth::IsOffered(request)) {
    credentials = co_await parts_.bearers.Admit(request);
  } else {
    credentials = parts_.browsers.Admit(request);
  }
  if (!credentials.ok()) co_return Refusal(credentials.status());
  Response response;
  response.status = 101;
  if (binary) response.Add("Sec-WebSocket-Protocol", kBinarySubprotocol);
  response.upgrade = [this, binary, whose = *std::move(credentials)](http::WebSocket& socket) {
    return parts_.bridge.Open(socket, binary ? BinaryCodec() : JsonCodec(), whose);
  };
  co_return response;
}

// Cookies do not cross from localhost to 127.0.0.1, so a sign-in begun under the wrong name would
// fail. Another port means a proxy, whose Host header says nothing about the browser's.
bool Site::IsUnderAnotherLoopbackName(const Request& request) const {
  const WebAddress& own = auth_options_.public_url;
  const auto asked =
      WebAddress::Parse(absl::StrCat(own.secure ? "https://" : "http://", request.Header("Host")));
  return asked.ok() && own.IsLoopback() && (asked->IsLoopback() || asked->host == "0.0.0.0") &&
         asked->port == own.port && asked->host != own.host;
}

}  // namespace gridworks::gateway
