#include "services/platform/base/web_address.h"

#include <arpa/inet.h>
#include <re2/re2.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace gridworks {
namespace {

int DefaultPort(bool secure) { return secure ? 443 : 80; }

}  // namespace

absl::StatusOr<WebAddress> WebAddress::Parse(absl::string_view url) {
  // Not Boost.URL, whose 1.81 takes 127.0.0.1.example.com for 127.0.0.1, and lets ports overflow.
  static const LazyRE2 kUrl = {
      R"((?i)(https?)://([\w.-]+|\[[0-9a-f:.]+\])(?::([1-9]\d{0,4}))?((?:/[\w.~%-]+)*)/?)"};
  WebAddress address;
  std::string scheme;
  std::string port;
  if (RE2::FullMatch(std::string(url), *kUrl, &scheme, &address.host, &port, &address.path)) {
    absl::AsciiStrToLower(&address.host);
    address.secure = absl::EqualsIgnoreCase(scheme, "https");
    address.port = port.empty() ? DefaultPort(address.secure) : std::stoi(port);
    if (address.port <= 65535) return address;
  }
  return absl::InvalidArgumentError("must be a plain URL such as https://example.com");
}

absl::StatusOr<WebAddress> WebAddress::FromSetting(const Settings& settings, absl::string_view name,
                                                   absl::string_view fallback) {
  auto address = Parse(settings.Text(name, fallback));
  if (!address.ok()) return BadSetting(name, address.status().message());
  return address;
}

std::string WebAddress::Authority() const {
  return port == DefaultPort(secure) ? host : JoinHostPort(host, port);
}

std::string WebAddress::Origin() const {
  return absl::StrCat(secure ? "https://" : "http://", Authority());
}

bool WebAddress::IsLoopback() const {
  if (in_addr ipv4{}; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET;
  }
  return host == "localhost" || absl::EndsWith(host, ".localhost") || host == "[::1]";
}

std::string JoinHostPort(absl::string_view host, int port) {
  if (absl::StrContains(host, ':') && !absl::StartsWith(host, "[")) {
    return absl::StrCat("[", host, "]:", port);
  }
  return absl::StrCat(host, ":", port);
}

}  // namespace gridworks
