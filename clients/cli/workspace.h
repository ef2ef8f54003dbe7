#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "clients/cli/supervisor.h"

namespace gridworks::cli {

// A private temporary folder, and a supervisor whose logs and pid files go there. So a command can
// run programs beside a launcher, and leaves nothing behind.
class Workspace {
 public:
  static absl::StatusOr<std::unique_ptr<Workspace>> Create();
  ~Workspace();

  const std::filesystem::path& path() const { return path_; }
  Supervisor& supervisor() { return supervisor_; }

 private:
  explicit Workspace(const DataDirectory& folder)
      : path_(folder.root), supervisor_(folder, /*show_logs=*/false) {}

  std::filesystem::path path_;
  Supervisor supervisor_;
};

}  // namespace gridworks::cli
