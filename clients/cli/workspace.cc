#include "clients/cli/workspace.h"

#include <cerrno>
#include <cstdlib>
#include <string>

#include "services/platform/base/status_macros.h"

namespace gridworks::cli {

namespace fs = std::filesystem;

absl::StatusOr<std::unique_ptr<Workspace>> Workspace::Create() {
  std::string path = fs::absolute(fs::temp_directory_path()) / "gridworks.XXXXXX";
  if (mkdtemp(path.data()) == nullptr) return absl::ErrnoToStatus(errno, "cannot create " + path);
  const DataDirectory folder{path};
  std::unique_ptr<Workspace> workspace(new Workspace(folder));
  RETURN_IF_ERROR(OpenDirectory(folder.run()).status());
  return workspace;
}

Workspace::~Workspace() {
  supervisor_.StopAll();
  std::error_code nothing_to_do;
  fs::remove_all(path_, nothing_to_do);
}

}  // namespace gridworks::cli
