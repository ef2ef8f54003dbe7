#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/platform/base/settings.h"

namespace gridworks {

// An http or https URL with no credentials, query or fragment.
struct WebAddress {
  static absl::StatusOr<WebAddress> Parse(absl::string_view url);
  static absl::StatusOr<WebAddress> FromSetting(const Settings& settings, absl::string_view name,
                                                absl::string_view fallback);

  // "host:port", as in a Host header: without the port if it is the scheme's own.
  std::string Authority() const;

  // As a browser writes it in an Origin header.
  std::string Origin() const;

  std::string Url() const { return Origin() + path; }

  // Whether the host can only be the machine that the client is on.
  bool IsLoopback() const;

  bool secure = false;
  std::string host;  // In lower case. An IPv6 address has its brackets.
  int port = 0;
  std::string path;  // Without a trailing slash, so often empty.
};

// "host:port", with brackets around an IPv6 address.
std::string JoinHostPort(absl::string_view host, int port);

}  // namespace gridworks
