#include "gateway/site.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "gateway/http/json.h"
#include "gateway/pages/pages.h"
#include "services/platform/base/log.h"
#include "services/platform/base/program.h"
#include "services/platform/base/status_macros.h"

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

}  // namespace

absl::StatusOr<SiteOptions> SiteOptions::FromSettings(const Settings& settings) {
  ASSIGN_OR_RETURN(const std::string mode, settings.Choice("ENV", {"production", "development"}));
  ASSIGN_OR_RETURN(const bool show_steps, settings.Flag("SHOW_STEPS", false));
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  auto files =
      http::StaticFiles::Load(settings.Text("WEB_ROOT", (prefix / "share/gridworks/web").string()));
  if (!files.ok()) {
    return BadSetting(
        "WEB_ROOT", absl::StrCat("must hold the built web client, but ", files.status().message()));
  }
  // Only a loopback address is shown to visitors. A cluster's internal name is private, and there
  // an operator reaches the service by forwarding its usual port.
  const std::string target = settings.Text("PAYMENTS_ADDR", "");
  const auto payments = WebAddress::Parse("http://" + target);
  return SiteOptions{
      .files = *std::move(files),
      .development = mode == "development",
      .show_steps = show_steps || mode == "development",
      .payments_address = payments.ok() && payments->IsLoopback() ? target : "127.0.0.1:8083",
      .payments_tls = settings.Find("TLS_CA_FILE").has_value()};
}

struct Site::Route {
  enum Kind {
    kGet,
    // A GET that a person's browser navigates to, and whose cookies therefore matter.
    kNavigation,
    // These two act with the browser's cookies, so they must come from this site's own pages.
    kPost,
    kUpgrade,
  };

  // The path, which is also its label in logs and metrics.
  const char* name;
  Kind kind;
  Task<Response> (Site::*handler)(const Request&);
};

const Site::Route& Site::Find(absl::string_view path) {
  static constexpr Route kPage = {"page", Route::kNavigation, &Site::Page};
  static constexpr Route kFile = {"file", Route::kGet, &Site::File};
  static constexpr auto kRoutes = std::to_array<Route>({
      {"/ws", Route::kUpgrade, &Site::Upgrade},
      {"/config.json", Route::kGet, &Site::Config},
      {"/healthz", Route::kGet, &Site::Alive},
      {"/readyz", Route::kGet, &Site::Ready},
      {"/auth/login", Route::kNavigation, &Site::Auth<&AuthRoutes::Login>},
      {"/auth/callback", Route::kGet, &Site::Auth<&AuthRoutes::Callback>},
      {"/auth/me", Route::kGet, &Site::Auth<&AuthRoutes::Me>},
      {"/auth/logout", Route::kPost, &Site::Auth<&AuthRoutes::Logout>},
      {"/auth/token", Route::kPost, &Site::Auth<&AuthRoutes::Token>},
  });
  for (const Route& route : kRoutes) {
    if (path == route.name) return route;
  }
  return IsPage(path) ? kPage : kFile;
}

Site::Site(const EventLoop& loop, SiteOptions options, const AuthOptions& auth_options,
           const http::Server& server, AuthRoutes& auth, SocketAuth& socket_auth, Bridge& bridge,
           Metrics& metrics)
    : options_(std::move(options)),
      auth_options_(auth_options),
      security_headers_(SecurityHeaders(auth_options.public_url, options_.development)),
      cookies_(auth_options),
      server_(server),
      auth_(auth),
      socket_auth_(socket_auth),
      bridge_(bridge),
      requests_(metrics.Counters("http_requests_total", "HTTP requests, by route and code.")),
      wrong_origin_log_(loop, kWarningPeriod),
      lost_upgrade_log_(loop, kWarningPeriod) {}

Task<Response> Site::Handle(Request request) {
  request.context.trace = Trace::From(request.Header(Trace::kHeader));
  request.context.party = "browser " + Cookies::SessionHash(request).value_or("");
  const Route& route = Find(request.Path());
  Response response = co_await Answer(route, request);
  if (!response.upgrade) {
    response.headers.insert(response.headers.end(), security_headers_.begin(),
                            security_headers_.end());
  }
  const std::string code = std::to_string(response.status);
  requests_.Add({{"route", route.name}, {"code", code}}).Increment();
  // The route's name, not the target, whose query may hold an OAuth code.
  const auto log = response.status >= 500 && request.Path() != "/readyz" ? LogInfo : LogDebug;
  log("request", {{"route", route.name}, {"code", code}, {"trace_id", request.context.trace.id()}});
  co_return response;
}

Task<Response> Site::Answer(const Route& route, const Request& request) {
  const std::string origin = auth_options_.public_url.Origin();
  if (route.kind == Route::kPost ? request.method != "POST" : !request.IsGet()) {
    co_return Response::MethodNotAllowed(route.kind == Route::kPost ? "POST" : "GET, HEAD");
  }
  if (route.kind == Route::kNavigation && IsUnderAnotherLoopbackName(request) &&
      std::ranges::all_of(request.target, absl::ascii_isgraph)) {
    co_return Response::Redirect(origin + request.target);
  }
  // Browsers always send an Origin with these. A script sends none, and has no cookies to abuse.
  if ((route.kind == Route::kPost || route.kind == Route::kUpgrade) &&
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
  if (absl::StripSuffix(request.Path(), "/") == "/payments") {
    // If the database cannot say, the page is served and waits for it.
    const auto user = co_await auth_.CurrentUser(request);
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

Task<Response> Site::Config(const Request& /*request*/) {
  const nlohmann::json config = {{"development", options_.development},
                                 {"showSteps", options_.show_steps},
                                 {"standIn", auth_options_.github.is_stand_in},
                                 {"paymentsAddress", options_.payments_address},
                                 {"paymentsTls", options_.payments_tls},
                                 {"publicUrl", auth_options_.public_url.Origin()},
                                 {"version", std::string(Version())}};
  co_return http::JsonResponse(200, config);
}

Task<Response> Site::Alive(const Request& /*request*/) { co_return Response::Text(200, "ok"); }

// Once started it ignores the database and the services: with them down there is still a page.
Task<Response> Site::Ready(const Request& /*request*/) {
  if (!server_.has_started()) co_return Response::Text(503, "starting; the log has the reason");
  co_return server_.ready() ? Response::Text(200, "ok") : Response::Text(503, "draining");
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
  auto credentials = socket_auth_.Admit(request);
  if (!credentials.ok()) {
    co_return http::JsonError(401, credentials.status().message())
        .Add("WWW-Authenticate", "Bearer");
  }
  Response response;
  response.status = 101;
  if (binary) response.Add("Sec-WebSocket-Protocol", kBinarySubprotocol);
  response.upgrade = [this, binary, make = *std::move(credentials)](http::WebSocket& socket) {
    return bridge_.Open(socket, binary ? BinaryCodec() : JsonCodec(), make(socket));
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
