#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "gateway/auth/auth_routes.h"
#include "gateway/auth/cookies.h"
#include "gateway/auth/socket_auth.h"
#include "gateway/bridge/bridge.h"
#include "gateway/http/server.h"
#include "gateway/http/static_files.h"
#include "gateway/throttle.h"

namespace gridworks::gateway {

// What the web client is, and what it is told at run time.
struct SiteOptions {
  static absl::StatusOr<SiteOptions> FromSettings(const Settings& settings);

  http::StaticFiles files;
  bool development = false;
  bool show_steps = false;
  // For the grpcurl command in the account menu.
  std::string payments_address;
  bool payments_tls = false;
};

// Every HTTP route of the gateway, and what all of their responses share.
class Site {
 public:
  Site(const EventLoop& loop, SiteOptions options, const AuthOptions& auth_options,
       const http::Server& server, AuthRoutes& auth, SocketAuth& socket_auth, Bridge& bridge,
       Metrics& metrics);

  Task<http::Response> Handle(http::Request request);

 private:
  struct Route;
  static const Route& Find(absl::string_view path);

  Task<http::Response> Answer(const Route& route, const http::Request& request);

  Task<http::Response> Page(const http::Request& request);
  Task<http::Response> File(const http::Request& request);
  Task<http::Response> Config(const http::Request& request);
  Task<http::Response> Alive(const http::Request& request);
  Task<http::Response> Ready(const http::Request& request);
  Task<http::Response> Upgrade(const http::Request& request);
  template <Task<http::Response> (AuthRoutes::*kHandler)(const http::Request&)>
  Task<http::Response> Auth(const http::Request& request) {
    return (auth_.*kHandler)(request);
  }

  http::Response WebClient(const http::Request& request) const;
  bool IsUnderAnotherLoopbackName(const http::Request& request) const;

  const SiteOptions options_;
  const AuthOptions& auth_options_;
  const http::Headers security_headers_;
  Cookies cookies_;
  const http::Server& server_;
  AuthRoutes& auth_;
  SocketAuth& socket_auth_;
  Bridge& bridge_;
  prometheus::Family<prometheus::Counter>& requests_;
  Throttle wrong_origin_log_;
  Throttle lost_upgrade_log_;
};

}  // namespace gridworks::gateway
