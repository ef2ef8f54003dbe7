#pragma once

#include <map>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "clients/cli/installation.h"
#include "clients/cli/supervisor.h"
#include "services/platform/postgres/connection.h"

namespace gridworks::cli {

// GRIDWORKS_DATABASE_URL, or the private database of the launcher that is running. NOT_FOUND if
// there is neither.
absl::StatusOr<postgres::Address> FindDatabase(const Installation& installation);

// Runs `work` on the installation's database. If that is the private one and no launcher is
// running, `supervisor` runs it meanwhile.
absl::Status WithDatabase(const Installation& installation, Supervisor& supervisor,
                          absl::FunctionRef<absl::Status(const postgres::Address&)> work);

// For messages: "the private database in PATH", or "the database of GRIDWORKS_DATABASE_URL".
std::string DescribeDatabase(const Installation& installation);

// `error` in the database's own words, which the programs keep from their clients.
absl::Status InDatabaseWords(const absl::Status& error);

// The names of the programs' schemas that exist, by their usual names.
absl::StatusOr<std::map<std::string, std::string>> FindSchemas(postgres::Connection& db);

}  // namespace gridworks::cli
