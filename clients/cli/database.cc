#include "clients/cli/database.h"

#include <pwd.h>
#include <sys/file.h>
#include <sys/un.h>

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <cerrno>
#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "clients/cli/retry.h"
#include "services/platform/base/file.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::cli {
namespace {

namespace fs = std::filesystem;

constexpr absl::string_view kSocketName = "/.s.PGSQL.5432";

// The server of a launcher that was killed is still shutting down.
constexpr absl::Duration kPreviousServerLimit = absl::Seconds(30);

std::string Inside(absl::string_view name) {
  return absl::StrCat("/proc/self/fd/", Command::kSharedDescriptor, name);
}

// Debian keeps each major version off PATH, and a cluster runs only on the one that made it.
absl::StatusOr<fs::path> FindTools(const fs::path& cluster) {
  int wanted = 0;
  const bool exists = absl::SimpleAtoi(ReadFile(cluster / "PG_VERSION").value_or(""), &wanted);
  fs::path tools;
  int newest = 0;
  std::error_code none_installed;
  for (const fs::path& home : fs::directory_iterator("/usr/lib/postgresql", none_installed)) {
    int version = 0;
    if (!absl::SimpleAtoi(home.filename().string(), &version)) continue;
    if (!fs::exists(home / "bin/initdb")) continue;
    if (version == wanted) return home / "bin";
    if (version > newest) std::tie(newest, tools) = std::pair(version, home / "bin");
  }
  if (!exists || tools.empty()) return tools;
  return absl::FailedPreconditionError(absl::StrCat("the database in ", cluster.string(),
                                                    " needs PostgreSQL ", wanted,
                                                    ": install the package postgresql-", wanted));
}

absl::StatusOr<Account> UnprivilegedAccount() {
  for (const char* name : {"postgres", "nobody"}) {
    if (const passwd* entry = getpwnam(name)) return Account{entry->pw_uid, entry->pw_gid};
  }
  return absl::NotFoundError("PostgreSQL cannot run as root, and there is no user \"postgres\"");
}

// Written at each start, so that the data directory can move to another user's home.
absl::Status AdmitOnlyThisUser(const fs::path& directory) {
  const passwd* user = getpwuid(geteuid());
  if (user == nullptr) return absl::NotFoundError("PostgreSQL needs this user to have a name");
  RETURN_IF_ERROR(ReplaceFile(directory / "pg_ident.conf",
                              absl::StrCat("launcher \"", user->pw_name, "\" gridworks\n"), 0644));
  return ReplaceFile(directory / "pg_hba.conf", "local all gridworks peer map=launcher\n", 0644);
}

}  // namespace

absl::StatusOr<PrivateDatabase> PrivateDatabase::Open(const fs::path& directory) {
  PrivateDatabase database;
  database.path_ = directory;
  ASSIGN_OR_RETURN(database.tools_, FindTools(directory / "data"));
  ASSIGN_OR_RETURN(database.directory_, OpenDirectory(directory));
  const int number = database.directory_.number();

  // Every server process inherits the descriptor, and with it this lock.
  if (!RetryFor(kPreviousServerLimit, [&] { return flock(number, LOCK_EX | LOCK_NB) == 0; })) {
    return absl::UnavailableError("an earlier PostgreSQL still runs in " + directory.string());
  }
  // So no server lives. PostgreSQL would go by its own lock files, which a power cut may have left
  // empty, or with an id that another process has now.
  fs::remove(directory / "data/postmaster.pid");
  fs::remove(absl::StrCat(directory.string(), kSocketName, ".lock"));

  if (geteuid() == 0) {
    ASSIGN_OR_RETURN(const Account account, UnprivilegedAccount());
    if (fchown(number, account.user, account.group) != 0) {
      return absl::ErrnoToStatus(errno, "cannot hand PostgreSQL " + directory.string());
    }
    database.account_ = account;
  }
  RETURN_IF_ERROR(AdmitOnlyThisUser(directory));
  return database;
}

absl::Status PrivateDatabase::Start(Supervisor& supervisor) const {
  const Command server =
      Tool("postgres",
           {"-D", Inside("/data"), "--listen_addresses=", "--port=5432",
            "--unix_socket_directories=" + Inside(""), "--unix_socket_permissions=0700",
            "--hba_file=" + Inside("/pg_hba.conf"), "--ident_file=" + Inside("/pg_ident.conf")});
  absl::Status status = fs::exists(path_ / "data") ? absl::OkStatus() : Create(supervisor);
  if (status.ok()) status = supervisor.Start(server, [this](pid_t pid) { return IsReady(pid); });
  // PostgreSQL's messages name its files by a path that only it can follow.
  return {status.code(), absl::StrReplaceAll(status.message(), {{Inside(""), path_.string()}})};
}

std::string PrivateDatabase::url() const {
  // libpq would read a comma as the start of a second host.
  const std::string& path = path_.native();
  const bool usable = path.size() + kSocketName.size() < sizeof(sockaddr_un::sun_path) &&
                      !absl::StrContains(path, ',');
  return absl::StrCat("postgresql://gridworks@:5432/postgres?host=",
                      usable ? boost::urls::encode(path, boost::urls::unreserved_chars + '/')
                             : absl::StrCat("/proc/", getpid(), "/fd/", directory_.number()));
}

Command PrivateDatabase::Tool(const std::string& name, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), tools_ / name);
  const char* search_path = std::getenv("PATH");
  return {.name = name,
          .arguments = std::move(arguments),
          // The user's PG* variables are meant for other databases.
          .environment = {{"PATH", search_path != nullptr ? search_path : "/usr/bin:/bin"}},
          .directory = "/",
          .account = account_,
          .shared_descriptor = directory_.number(),
          // PostgreSQL's fast shutdown, which does not wait for clients to leave.
          .stop_signal = SIGINT,
          .orphan_signal = SIGINT};
}

// The cluster gets its name only once it is whole, so an interrupted first start does no harm.
absl::Status PrivateDatabase::Create(Supervisor& supervisor) const {
  std::cerr << "Creating the database...\n";
  fs::remove_all(path_ / "new");
  RETURN_IF_ERROR(
      supervisor.Run(Tool("initdb", {"-D", Inside("/new"), "--username=gridworks", "--auth=reject",
                                     "--encoding=UTF8", "--locale=C.UTF-8", "--data-checksums"})));
  return RenameDurably(path_ / "new", path_ / "data");
}

// As pg_ctl tells: the server's pid file starts with its id, and ends with its state.
bool PrivateDatabase::IsReady(pid_t server) const {
  const std::string state = ReadFile(path_ / "data/postmaster.pid").value_or("");
  return absl::StartsWith(state, absl::StrCat(server, "\n")) && absl::StrContains(state, "\nready");
}

}  // namespace gridworks::cli
