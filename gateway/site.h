#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "gateway/account/account_routes.h"
#include "gateway/connect/connect_routes.h"
#include "gateway/http/server.h"
#include "gateway/receipts/published_keys.h"
#include "gateway/site_options.h"
#include "gateway/throttle.h"

namespace gridworks::gateway {

// Every HTTP route of the gateway, and what all of their responses share.
class Site {
 public:
  struct Parts {
    const http::Server& server;
    AuthRoutes& auth;
    AccountRoutes& account;
    ConnectRoutes& connect;
    SocketAuth& browsers;
    BearerAuth& bearers;
    Bridge& bridge;
    PublishedKeys& receipt_keys;
  };

  Site(const EventLoop& loop, Metrics& metrics, SiteOptions options,
       const AuthOptions& auth_options, Parts parts);

  Task<http::Response> Handle(http::Request request);
  http::BodyLimit LimitFor(const http::Request& head) const;

 private:
  struct Route;
  // The routes of one path, which differ in their methods.
  static std::span<const Route> Find(absl::string_view path);

  Task<http::Response> Answer(std::span<const Route> routes, const http::Request& request);

  Task<http::Response> Page(const http::Request& request);
  Task<http::Response> File(const http::Request& request);
  Task<http::Response> Config(const http::Request& request);
  Task<http::Response> GrpcAddresses(const http::Request& request);
  Task<http::Response> ReceiptKeys(const http::Request& request);
  Task<http::Response> Alive(const http::Request& request);
  Task<http::Response> Ready(const http::Request& request);
  Task<http::Response> Upgrade(const http::Request& request);
  template <Task<http::Response> (AuthRoutes::*kHandler)(const http::Request&)>
  Task<http::Response> Auth(const http::Request& request) {
    return (parts_.auth.*kHandler)(request);
  }
  template <AccountRoutes::Handler kHandler>
  Task<http::Response> Account(const http::Request& request) {
    return parts_.account.Handle(request, kHandler);
  }
  template <Task<http::Response> (ConnectRoutes::*kHandler)(const http::Request&)>
  Task<http::Response> Api(const http::Request& request) {
    return (parts_.connect.*kHandler)(request);
  }

  http::Response WebClient(const http::Request& request) const;
  bool IsUnderAnotherLoopbackName(const http::Request& request) const;

  const SiteOptions options_;
  const AuthOptions& auth_options_;
  const http::Headers security_headers_;
  Cookies cookies_;
  Parts parts_;
  prometheus::Family<prometheus::Counter>& requests_;
  Throttle wrong_origin_log_;
  Throttle lost_upgrade_log_;
};

}  // namespace gridworks::gateway
