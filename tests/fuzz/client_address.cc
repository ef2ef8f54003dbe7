#include "gateway/http/client_address.h"

#include "tests/fuzz/fuzz.h"

namespace gridworks {

// Nothing that a client writes before its proxy's entry changes who it is taken for.
void Fuzz(const std::string& input) {
  http::TrustedProxies::FromSettings(Settings(Variables{{"GRIDWORKS_TRUSTED_PROXIES", input}}))
      .IgnoreError();
  static const auto proxies = http::TrustedProxies::FromSettings(
                                  Settings(Variables{{"GRIDWORKS_TRUSTED_PROXIES", "10.0.0.0/8"}}))
                                  .value();
  http::Request request{.headers = {{"X-Forwarded-For", input}}, .peer = "10.0.0.1"};
  assert(!proxies.ClientOf(request).text.empty());
  request.headers[0].second += ", 192.0.2.1";
  assert(proxies.ClientOf(request).network == "192.0.2.1");
}

}  // namespace gridworks
