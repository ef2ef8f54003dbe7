#include "clients/cli/postgres_versions.h"

#include "absl/strings/numbers.h"

namespace gridworks::cli {

namespace fs = std::filesystem;

PostgresVersions FindPostgres(const Settings& settings, const std::string& program) {
  PostgresVersions versions;
  std::error_code none_installed;
  const fs::path root = fs::absolute(settings.Text("POSTGRES_DIR", "/usr/lib/postgresql"));
  for (const fs::path& home : fs::directory_iterator(root, none_installed)) {
    int version = 0;
    if (absl::SimpleAtoi(home.filename().string(), &version) &&
        fs::exists(home / "bin" / program)) {
      versions[version] = home / "bin";
    }
  }
  return versions;
}

fs::path Newest(const PostgresVersions& versions) {
  return versions.empty() ? "" : versions.rbegin()->second;
}

}  // namespace gridworks::cli
