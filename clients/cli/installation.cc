#include "clients/cli/installation.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::cli {
namespace {

namespace fs = std::filesystem;

// This program is ROOT/usr/bin/gridworks.
fs::path PackageRoot() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path();
}

}  // namespace

fs::path ServiceSettingsFile() { return PackageRoot() / "etc/gridworks/gridworks.env"; }

absl::StatusOr<Settings> LoadServiceSettings() {
  absl::StatusOr<Variables> variables = ReadEnvFile(ServiceSettingsFile());
  if (absl::IsPermissionDenied(variables.status()) || absl::IsNotFound(variables.status())) {
    return absl::FailedPreconditionError(
        absl::StrCat(variables.status().message(), ". --service needs the package, and sudo."));
  }
  RETURN_IF_ERROR(variables.status());
  std::erase_if(*variables,
                [](const auto& pair) { return !absl::StartsWith(pair.first, Settings::kPrefix); });
  const fs::path home = PackageRoot() / "var/lib/gridworks";
  // So the caller's own .env plays no part, and a relative path means what it does to the service.
  fs::current_path(home);
  ASSIGN_OR_RETURN(const Settings environment, Settings::Load());
  for (const auto& [name, value] : environment.variables()) (*variables)[name] = value;
  if (std::string& data = (*variables)["GRIDWORKS_DATA_DIR"]; data.empty()) data = home;
  return Settings(*std::move(variables));
}

absl::StatusOr<Installation> Installation::Of(Settings settings, bool is_service) {
  ASSIGN_OR_RETURN(DataDirectory data, DataDirectory::Locate(settings));
  return Installation{std::move(settings), std::move(data), is_service};
}

}  // namespace gridworks::cli
