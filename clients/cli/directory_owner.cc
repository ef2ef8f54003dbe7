#include "clients/cli/directory_owner.h"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"

namespace gridworks::cli {

absl::Status AsOwnerOf(const std::filesystem::path& directory,
                       absl::FunctionRef<absl::Status()> work) {
  struct stat info{};
  if (geteuid() != 0 || stat(directory.c_str(), &info) != 0 || info.st_uid == 0) return work();
  const passwd* owner = getpwuid(info.st_uid);
  if (owner == nullptr) {
    return absl::NotFoundError("the owner of " + directory.string() + " is no user of this system");
  }
  // libpq looks for certificates there, and gives up if it may not.
  setenv("HOME", owner->pw_dir, /*replace=*/1);
  const uid_t user = owner->pw_uid;
  const gid_t group = owner->pw_gid;
  const gid_t own_group = getegid();
  // Root stays the saved id, which exec() drops.
  if (initgroups(owner->pw_name, group) != 0 || setresgid(group, group, group) != 0 ||
      setresuid(user, user, 0) != 0) {
    return absl::ErrnoToStatus(errno, "cannot act as the owner of " + directory.string());
  }
  const absl::Cleanup become_root = [&] {
    if (setresuid(0, 0, 0) != 0 || setgid(own_group) != 0) std::abort();
  };
  if (access(".", X_OK) != 0) std::filesystem::current_path(directory);
  return work();
}

}  // namespace gridworks::cli
