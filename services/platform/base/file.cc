#include "services/platform/base/file.h"

#include <cerrno>
#include <fstream>
#include <sstream>

namespace gridworks {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return absl::ErrnoToStatus(errno, "cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

}  // namespace gridworks
