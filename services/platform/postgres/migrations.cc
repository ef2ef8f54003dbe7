#include "services/platform/postgres/migrations.h"

#include "absl/strings/substitute.h"
#include "services/platform/base/log.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::postgres {
namespace {

// $0 is the schema's name. CREATE … IF NOT EXISTS is not safe against itself, so it too waits for
// the lock. It also asks for the right to create even when there is nothing to create, which a
// role that was merely handed its schema lacks.
constexpr absl::string_view kPrepare = R"sql(
  SET LOCAL statement_timeout = 0;
  SELECT pg_advisory_xact_lock(hashtext('gridworks migrations $0'));
  DO 'BEGIN IF to_regnamespace(''$0'') IS NULL THEN CREATE SCHEMA $0; END IF; END';
  CREATE TABLE IF NOT EXISTS $0.migrations (
    name text PRIMARY KEY,
    apply_time timestamptz NOT NULL DEFAULT now()))sql";

constexpr absl::string_view kClaim =
    "INSERT INTO $0.migrations (name) VALUES ($$1) ON CONFLICT DO NOTHING RETURNING name";

absl::Status Apply(Connection& connection, const std::string& schema, const Migration& migration) {
  RETURN_IF_ERROR(connection.Script(absl::Substitute(kPrepare, schema)));
  ASSIGN_OR_RETURN(const Rows claimed,
                   connection.Query(absl::Substitute(kClaim, schema), {migration.name}));
  if (claimed.empty()) return absl::OkStatus();
  LogInfo("applying migration", {{"schema", schema}, {"migration", migration.name}});
  return connection.Script(migration.sql);
}

}  // namespace

absl::Status Migrate(Connection& connection, const Schema& schema) {
  for (const Migration& migration : schema.migrations) {
    RETURN_IF_ERROR(
        connection.InTransaction([&] { return Apply(connection, schema.name, migration); }));
  }
  return absl::OkStatus();
}

}  // namespace gridworks::postgres
