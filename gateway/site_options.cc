#include "gateway/site_options.h"

#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/web_address.h"

namespace gridworks::gateway {
namespace {

// Only a loopback address is shown to visitors. A cluster's internal name is private, and there an
// operator reaches the service by forwarding its usual port.
std::string ShownAddress(const Settings& settings, absl::string_view name, int usual_port) {
  const std::string target = settings.Text(name, "");
  const auto address = WebAddress::Parse("http://" + target);
  return address.ok() && address->IsLoopback() ? target : absl::StrCat("127.0.0.1:", usual_port);
}

}  // namespace

absl::StatusOr<SiteOptions> SiteOptions::FromSettings(const Settings& settings) {
  ASSIGN_OR_RETURN(const std::string mode, settings.Choice("ENV", {"production", "development"}));
  ASSIGN_OR_RETURN(const bool show_steps, settings.Flag("SHOW_STEPS", false));
  ASSIGN_OR_RETURN(const bool public_grpc, settings.Flag("PUBLIC_GRPC", false));
  ASSIGN_OR_RETURN(auto proxies, http::TrustedProxies::FromSettings(settings));
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  auto files =
      http::StaticFiles::Load(settings.Text("WEB_ROOT", (prefix / "share/gridworks/web").string()));
  if (!files.ok()) {
    return BadSetting(
        "WEB_ROOT", absl::StrCat("must hold the built web client, but ", files.status().message()));
  }
  return SiteOptions{.files = *std::move(files),
                     .proxies = std::move(proxies),
                     .development = mode == "development",
                     .show_steps = show_steps || mode == "development",
                     .grid_address = ShownAddress(settings, "GRID_ADDR", 8081),
                     .game_address = ShownAddress(settings, "GAME_ADDR", 8082),
                     .payments_address = ShownAddress(settings, "PAYMENTS_ADDR", 8083),
                     .services_tls = settings.Find("TLS_CA_FILE").has_value(),
                     .public_grpc = public_grpc};
}

}  // namespace gridworks::gateway
