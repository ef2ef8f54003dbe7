#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cli/child.h"
#include "clients/cli/descriptor.h"
#include "clients/cli/installation.h"
#include "clients/cli/postgres_versions.h"
#include "clients/cli/supervisor.h"

namespace gridworks::cli {

// A PostgreSQL cluster with no TCP port, whose socket admits only the user who runs the launcher.
//
// PostgreSQL gets its directory as an open descriptor, and knows it as /proc/self/fd/3. So the
// real path may be too long for a socket, and may lie where PostgreSQL's account cannot go: under
// a root launcher that is another account, as PostgreSQL refuses to run as root.
class PrivateDatabase {
 public:
  // Prepares its folder. Keep the result for as long as anything uses url().
  static absl::StatusOr<PrivateDatabase> Open(const Installation& installation);

  static bool Exists(const DataDirectory& data);

  // An error, with the way out, if the major version that made the cluster is no longer installed.
  static absl::Status CheckVersion(const Installation& installation);

  // How to move the cluster to a newer major version, if one is installed.
  static std::optional<std::string> UpgradeAdvice(const Installation& installation);

  // Creates the cluster if there is none, starts it, and waits until it accepts connections.
  absl::Status Start(Supervisor& supervisor) const;

  // Creates another cluster on the newest version, and serves it at url() while `fill` runs. Only
  // then does it take the place of the present one, which is kept as replaced().
  absl::Status Replace(Supervisor& supervisor, absl::FunctionRef<absl::Status()> fill) const;

  std::filesystem::path replaced() const { return path_ / "replaced"; }
  std::string url() const;

 private:
  explicit PrivateDatabase(const Installation& installation);

  Command Tool(const std::filesystem::path& program, std::vector<std::string> arguments) const;
  absl::Status CreateNew(Supervisor& supervisor) const;
  absl::Status Serve(Supervisor& supervisor, const std::string& cluster) const;
  absl::Status AdoptNew() const;
  absl::Status WithRealPaths(const absl::Status& status) const;

  Installation installation_;
  std::filesystem::path path_;
  PostgresVersions versions_;
  Descriptor directory_;
  std::optional<Account> account_;
};

}  // namespace gridworks::cli
