#include "clients/cli/keys.h"

#include "absl/strings/str_cat.h"
#include "services/platform/base/file.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::cli {

std::string NewKeyLines() {
  return absl::StrCat("GRIDWORKS_TOKEN_KEYS=", KeyRing::NewKey(), "\n",  //
                      "GRIDWORKS_SEAL_KEYS=", KeyRing::NewKey(), "\n");
}

absl::StatusOr<Settings> WithStoredKeys(const Settings& settings, const DataDirectory& data) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(data.keys()));
  const absl::StatusOr<Variables> stored = ParseEnvFile(text);
  if (!stored.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("in ", data.keys().string(), ": ", stored.status().message()));
  }
  Variables variables = settings.variables();
  for (const auto& [name, value] : *stored) {
    if (variables[name].empty()) variables[name] = value;
  }
  return Settings(std::move(variables));
}

}  // namespace gridworks::cli
