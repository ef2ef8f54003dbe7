#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "clients/cli/installation.h"

// A backup is a .tar.gz of the keys, and of the programs' schemas as SQL from one snapshot. Both
// commands say what they have done on standard output.

namespace gridworks::cli {

struct BackupRequest {
  std::filesystem::path file;  // Absolute.
  bool replace = false;        // Whether the destination may hold something already.
};

// `gridworks backup`. The file appears only once it is whole.
absl::Status Backup(const Installation& installation, const BackupRequest& request);

// `gridworks restore`. The database gets all of the backup, or stays as it was.
absl::Status Restore(const Installation& installation, const BackupRequest& request);

}  // namespace gridworks::cli
