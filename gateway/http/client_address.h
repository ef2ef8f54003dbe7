#pragma once

#include <array>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "gateway/http/message.h"
#include "services/platform/base/settings.h"

namespace gridworks::http {

// The proxies whose X-Forwarded-For is believed.
class TrustedProxies {
 public:
  static absl::StatusOr<TrustedProxies> FromSettings(const Settings& settings);

  // The peer; or behind a trusted one, the last forwarded address that is not trusted itself.
  // Whatever stands before that one, the client may have written.
  ClientAddress ClientOf(const Request& request) const;

 private:
  // IPv4 is held in its IPv6 form.
  using Address = std::array<unsigned char, 16>;

  struct Range {
    bool Contains(const Address& address) const;

    Address start;
    int bits;
  };

  static std::optional<Range> ParseRange(absl::string_view text);
  static bool IsPrivate(const Address& address);
  bool Trusts(const Address& address) const;

  std::vector<Range> ranges_;
};

}  // namespace gridworks::http
