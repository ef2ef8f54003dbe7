#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "gateway/http/client_address.h"
#include "gateway/http/static_files.h"

namespace gridworks::gateway {

// What the web client is, what it is told at run time, and what stands in front of the gateway.
struct SiteOptions {
  static absl::StatusOr<SiteOptions> FromSettings(const Settings& settings);

  http::StaticFiles files;
  http::TrustedProxies proxies;
  bool development = false;
  bool show_steps = false;
  // For the grpcurl commands that the page shows. With `public_grpc` they go to the site's host.
  std::string grid_address;
  std::string game_address;
  std::string payments_address;
  bool services_tls = false;
  bool public_grpc = false;
};

}  // namespace gridworks::gateway
