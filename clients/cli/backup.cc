#include "clients/cli/backup.h"

#include <fcntl.h>

#include <cerrno>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "clients/cli/database.h"
#include "clients/cli/database_access.h"
#include "clients/cli/directory_owner.h"
#include "clients/cli/keys.h"
#include "clients/cli/retry.h"
#include "clients/cli/workspace.h"
#include "services/platform/base/file.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/postgres/tool_address.h"

namespace gridworks::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKeysFile = "keys.env";
constexpr const char* kDataFile = "database.sql";

// pg_dump 17 and later write this line for any server, and older servers refuse it.
constexpr const char* kDropNewerSetting = "1,/^SET row_security/{/^SET transaction_timeout/d}";

// The connections of programs that have just stopped take a moment to go.
constexpr absl::Duration kConnectionPatience = absl::Seconds(1);

constexpr absl::string_view kOtherConnections = R"sql(
  SELECT FROM pg_stat_activity
  WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name IN ('gridworks', $1))sql";

// Only a schema with this comment is wholly ours.
constexpr absl::string_view kDropStatements = R"sql(
  SELECT format('DROP SCHEMA %I CASCADE', nspname) AS statement FROM pg_namespace
  WHERE obj_description(oid, 'pg_namespace') = 'Gridworks')sql";

Command Tool(const fs::path& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  return {.name = program.filename(),
          .arguments = std::move(arguments),
          .environment = OwnEnvironment()};
}

Command DatabaseTool(const Settings& settings, const std::string& name,
                     const postgres::Address& address, std::vector<std::string> arguments) {
  const postgres::ToolAddress target(address);
  arguments.insert(arguments.end(), {"--no-password", "--dbname=" + target.conninfo});
  Command command = Tool(Newest(FindPostgres(settings, name)) / name, std::move(arguments));
  if (!target.password.empty()) command.environment["PGPASSWORD"] = target.password;
  return command;
}

std::string KeyLine(absl::string_view name, absl::string_view value) {
  const std::string escaped =
      absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", " "}, {"\r", " "}});
  return absl::StrCat(name, "=\"", escaped, "\"\n");
}

// Also those of the settings, which win over keys.env.
absl::StatusOr<std::string> KeysInUse(const Installation& installation) {
  ASSIGN_OR_RETURN(const Settings settings,
                   WithStoredKeys(installation.settings, installation.data));
  for (const char* name : {"TOKEN_KEYS", "SEAL_KEYS"}) {
    if (settings.Find(name)) continue;
    return BadSetting(name,
                      absl::StrCat("is neither set nor in ", installation.data.keys().string(),
                                   ", and a backup needs it"));
  }
  std::string lines;
  for (const auto& [name, value] : settings.variables()) {
    if (absl::EndsWith(name, "_KEYS") && !value.empty()) lines += KeyLine(name, value);
  }
  return lines;
}

absl::Status Dump(const Installation& installation, const postgres::Address& address,
                  Workspace& workspace) {
  ASSIGN_OR_RETURN(const auto db, postgres::Connection::Open(address));
  ASSIGN_OR_RETURN(const Schemas schemas, RequireSchemas(installation, *db));
  ASSIGN_OR_RETURN(const std::string keys, KeysInUse(installation));
  RETURN_IF_ERROR(ReplaceFile(workspace.path() / kKeysFile, keys));

  const std::string file = workspace.path() / kDataFile;
  std::vector<std::string> arguments = {"--no-owner",      "--no-privileges", "--no-tablespaces",
                                        "--encoding=UTF8", "--no-sync",       "--file=" + file};
  for (const auto& [usual, actual] : schemas) arguments.push_back("--schema=" + actual);
  const absl::Status dumped = workspace.supervisor().Run(
      DatabaseTool(installation.settings, "pg_dump", address, std::move(arguments)));
  if (absl::StrContains(dumped.message(), "server version mismatch")) {
    return absl::FailedPreconditionError(
        absl::StrCat(dumped.message(),
                     "\nInstall the package postgresql-client-N for the server's version N, "
                     "from apt.postgresql.org if your distribution lacks it."));
  }
  RETURN_IF_ERROR(dumped);
  return workspace.supervisor().Run(Tool("sed", {"--in-place", kDropNewerSetting, file}));
}

absl::Status WriteArchive(const Installation& installation, int file) {
  ASSIGN_OR_RETURN(const auto workspace, Workspace::Create());
  RETURN_IF_ERROR(WithDatabase(
      installation, [&](const auto& address) { return Dump(installation, address, *workspace); }));
  Command tar = Tool("tar", {"-czf", "-", "-C", workspace->path(), kKeysFile, kDataFile});
  tar.output = file;
  return workspace->supervisor().Run(std::move(tar));
}

// Returns the keys. gzip's checksum and length cover all that comes out.
absl::StatusOr<Variables> Unpack(const fs::path& name, int file, Workspace& workspace) {
  Command tar =
      Tool("tar", {"-xzf", "-", "--no-same-owner", "-C", workspace.path(), kKeysFile, kDataFile});
  tar.input = file;
  absl::Status unpacked = workspace.supervisor().Run(std::move(tar));
  if (absl::IsCancelled(unpacked)) return unpacked;
  if (!unpacked.ok()) {
    return absl::DataLossError(
        absl::StrCat("cannot unpack ", name.string(),
                     ", which is damaged or not from `gridworks backup`. Nothing was changed. ",
                     unpacked.message()));
  }
  return ReadEnvFile(workspace.path() / kKeysFile);
}

absl::Status NeedsReplace(const std::string& what) {
  return absl::AlreadyExistsError(what + ". Nothing was changed. To overwrite, add --replace.");
}

// One transaction, of `statements` and then the backup's.
absl::Status Load(const Settings& settings, const postgres::Address& address,
                  const postgres::Rows& statements, Workspace& workspace) {
  std::vector<std::string> arguments = {"--no-psqlrc", "--quiet", "--output=/dev/null",
                                        "--single-transaction", "--set=ON_ERROR_STOP=1"};
  for (const postgres::Row& row : statements) {
    arguments.push_back("--command=" + row.Text("statement"));
  }
  arguments.push_back("--file=" + (workspace.path() / kDataFile).string());
  return workspace.supervisor().Run(DatabaseTool(settings, "psql", address, std::move(arguments)));
}

absl::Status RestorePrivate(const Installation& installation, bool replace, Workspace& workspace) {
  const bool exists = PrivateDatabase::Exists(installation.data);
  if (exists && !replace) return NeedsReplace(installation.data.root.string() + " has a database");
  ASSIGN_OR_RETURN(const PrivateDatabase database, PrivateDatabase::Open(installation));
  ASSIGN_OR_RETURN(const postgres::Address address, postgres::Address::Parse(database.url()));
  RETURN_IF_ERROR(database.Replace(
      workspace.supervisor(), [&] { return Load(installation.settings, address, {}, workspace); }));
  if (exists)
    std::cout << "The former database is kept in " << database.replaced().string() << ".\n";
  return absl::OkStatus();
}

absl::Status RestoreHosted(const Installation& installation, bool replace, Workspace& workspace) {
  ASSIGN_OR_RETURN(const postgres::Address address, FindDatabase(installation));
  ASSIGN_OR_RETURN(const auto db, postgres::Connection::Open(address));
  ASSIGN_OR_RETURN(const auto schemas, FindSchemas(*db));
  ASSIGN_OR_RETURN(const postgres::Rows drops, db->Query(kDropStatements));
  absl::StatusOr<postgres::Rows> others;
  RetryFor(kConnectionPatience, [&] {
    others = db->Query(kOtherConnections, {postgres::ToolAddress(address).application_name});
    return !others.ok() || others->empty();
  });
  RETURN_IF_ERROR(others.status());
  if (!others->empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat(DescribeDatabase(installation), " is in use: Gridworks has ", others->size(),
                     " connections to it. Stop every replica first. Nothing was changed."));
  }
  if (!replace && !(schemas.empty() && drops.empty())) {
    return NeedsReplace(DescribeDatabase(installation) + " has Gridworks' data");
  }
  return Load(installation.settings, address, drops, workspace);
}

absl::Status RestoreFrom(const Installation& installation, const BackupRequest& request, int file) {
  const DataDirectory& data = installation.data;
  ASSIGN_OR_RETURN(const auto workspace, Workspace::Create());
  ASSIGN_OR_RETURN(Variables keys, Unpack(request.file, file, *workspace));
  ASSIGN_OR_RETURN(std::string key_lines, ReadFile(workspace->path() / kKeysFile));
  if (data.IsLocked()) {
    return absl::FailedPreconditionError(
        absl::StrCat(data.root.string(), " is in use. Stop Gridworks first (",
                     installation.HowToStop(), "). Nothing was changed."));
  }
  ASSIGN_OR_RETURN(const Descriptor lock, data.Lock());
  const Variables present = ReadEnvFile(data.keys()).value_or(Variables());
  // A backup from before receipts must not undo those that were given out since.
  if (const auto kept = present.find(kReceiptKeys);
      kept != present.end() && keys.insert(*kept).second) {
    key_lines += KeyLine(kept->first, kept->second);
  }
  const bool has_other_keys = fs::exists(data.keys()) && present != keys;
  if (has_other_keys && !request.replace) {
    return NeedsReplace(data.root.string() + " has other keys");
  }

  const auto restore = installation.settings.Find("DATABASE_URL") ? RestoreHosted : RestorePrivate;
  RETURN_IF_ERROR(InDatabaseWords(restore(installation, request.replace, *workspace)));
  if (has_other_keys) {
    const std::string former = data.keys().string() + ".replaced";
    fs::copy_file(data.keys(), former, fs::copy_options::overwrite_existing);
    std::cout << "The former keys are kept in " << former << ".\n";
  }
  RETURN_IF_ERROR(ReplaceFile(data.keys(), key_lines));

  for (const auto& [name, value] : installation.settings.variables()) {
    if (value.empty() || !keys.contains(name) || keys.at(name) == value) continue;
    std::cerr << "Warning: your setting " << name << " differs from the backup's, and wins over "
              << data.keys().string() << ". Remove it, or what the old keys signed is refused.\n";
  }
  std::cout << "Restored into " << DescribeDatabase(installation) << ", with the keys in "
            << data.keys().string() << ".\nStart it: " << installation.HowToStart() << "\n";
  return absl::OkStatus();
}

}  // namespace

absl::Status Backup(const Installation& installation, const BackupRequest& request) {
  const fs::path file = fs::weakly_canonical(request.file);
  if (fs::is_directory(file) || fs::is_other(file) || !file.has_filename()) {
    return absl::InvalidArgumentError("backup needs a file's name, and " + request.file.string() +
                                      " is not one");
  }
  // Or to type "backup" for "restore" would destroy the only copy.
  if (fs::exists(file) && !fs::is_empty(file) && !request.replace) {
    return NeedsReplace(file.string() + " exists");
  }
  if (!fs::is_directory(file.parent_path())) {
    return absl::NotFoundError("there is no folder " + file.parent_path().string());
  }
  RETURN_IF_ERROR(ReplaceFile(file, [&](int draft) {
    return AsOwnerOf(installation.data.root, [&] { return WriteArchive(installation, draft); });
  }));
  std::cout << "Saved " << DescribeDatabase(installation) << ", and the keys, to " << file.string()
            << " (" << fs::file_size(file) << " bytes).\n";
  return absl::OkStatus();
}

absl::Status Restore(const Installation& installation, const BackupRequest& request) {
  const Descriptor file(open(request.file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return absl::ErrnoToStatus(errno, "cannot read " + request.file.string());
  return AsOwnerOf(installation.data.root,
                   [&] { return RestoreFrom(installation, request, file.number()); });
}

}  // namespace gridworks::cli
