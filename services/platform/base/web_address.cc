#include "services/platform/base/web_address.h"

#include <boost/url/parse.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace gridworks {
namespace {

int DefaultPort(bool secure) { return secure ? 443 : 80; }

}  // namespace

absl::StatusOr<WebAddress> WebAddress::Parse(absl::string_view url) {
  const auto parsed = boost::urls::parse_absolute_uri({url.data(), url.size()});
  const bool secure = parsed && parsed->scheme_id() == boost::urls::scheme::https;
  if (!parsed || (!secure && parsed->scheme_id() != boost::urls::scheme::http) ||
      parsed->encoded_host().empty() || parsed->has_userinfo() || parsed->has_query() ||
      (parsed->has_port() && parsed->port_number() == 0)) {
    return absl::InvalidArgumentError("must be a plain URL such as https://example.com");
  }
  return WebAddress{
      .secure = secure,
      .host = absl::AsciiStrToLower(std::string(parsed->encoded_host())),
      .port = parsed->has_port() ? parsed->port_number() : DefaultPort(secure),
      .path = std::string(absl::StripSuffix(std::string(parsed->encoded_path()), "/")),
  };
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
  if (const auto ipv4 = boost::urls::parse_ipv4_address(host)) return ipv4->is_loopback();
  return host == "localhost" || absl::EndsWith(host, ".localhost") || host == "[::1]";
}

std::string JoinHostPort(absl::string_view host, int port) {
  if (absl::StrContains(host, ':') && !absl::StartsWith(host, "[")) {
    return absl::StrCat("[", host, "]:", port);
  }
  return absl::StrCat(host, ":", port);
}

}  // namespace gridworks
