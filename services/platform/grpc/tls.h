#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/platform/base/settings.h"

namespace gridworks::rpc {

// What TLS between the programs needs, in PEM.
struct Tls {
  // Nothing if the TLS_* settings are absent, which means plain text.
  static absl::StatusOr<std::optional<Tls>> FromSettings(const Settings& settings);

  std::string certificate;
  std::string key;
  std::string authority;
};

}  // namespace gridworks::rpc
