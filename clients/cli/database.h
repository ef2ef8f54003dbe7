#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cli/child.h"
#include "clients/cli/descriptor.h"
#include "clients/cli/supervisor.h"

namespace gridworks::cli {

// A PostgreSQL cluster with no TCP port, whose socket admits only the user who runs the launcher.
//
// PostgreSQL gets its directory as an open descriptor, and knows it as /proc/self/fd/3. So the
// real path may be too long for a socket, and may lie where PostgreSQL's account cannot go: under
// a root launcher that is another account, as PostgreSQL refuses to run as root.
class PrivateDatabase {
 public:
  // Prepares `directory`. Keep the result for as long as anything uses url().
  static absl::StatusOr<PrivateDatabase> Open(const std::filesystem::path& directory);

  // Creates the cluster if there is none, starts it, and waits until it accepts connections.
  absl::Status Start(Supervisor& supervisor) const;

  std::string url() const;

 private:
  PrivateDatabase() = default;

  Command Tool(const std::string& name, std::vector<std::string> arguments) const;
  absl::Status Create(Supervisor& supervisor) const;
  bool IsReady(pid_t server) const;

  std::filesystem::path path_;
  std::filesystem::path tools_;  // Empty for those on PATH.
  Descriptor directory_;
  std::optional<Account> account_;
};

}  // namespace gridworks::cli
