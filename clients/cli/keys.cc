#include "clients/cli/keys.h"

#include "absl/strings/str_cat.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::cli {

std::string NewKeyLines() {
  return absl::StrCat("GRIDWORKS_TOKEN_KEYS=", KeyRing::NewKey(), "\n",  //
                      "GRIDWORKS_SEAL_KEYS=", KeyRing::NewKey(), "\n");
}

absl::StatusOr<Settings> WithStoredKeys(const Settings& settings, const DataDirectory& data) {
  if (!std::filesystem::exists(data.keys())) return settings;
  ASSIGN_OR_RETURN(const Variables stored, ReadEnvFile(data.keys()));
  Variables variables = settings.variables();
  for (const auto& [name, value] : stored) {
    if (variables[name].empty()) variables[name] = value;
  }
  return Settings(std::move(variables));
}

}  // namespace gridworks::cli
