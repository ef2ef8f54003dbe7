#include "gateway/auth/sign_in_store.h"

#include "services/platform/base/status_macros.h"

namespace gridworks::gateway {
namespace {

constexpr absl::Duration kMaxIdle = absl::Hours(30 * 24);

// Far longer than a socket can go without a lookup while its replica reaches the database.
constexpr absl::Duration kSignOutMemory = absl::Hours(24);

// Browsers, for one person. Past this the one least recently used is signed out.
constexpr int kMaxSignInsPerUser = 100;

// A sign-in that is replaced or evicted is recorded as signed out.
constexpr absl::string_view kCreate = R"sql(
  WITH ended AS (
    DELETE FROM auth.sign_ins WHERE secret_hash = ANY (ARRAY(
      SELECT $6::text
      UNION ALL (SELECT secret_hash FROM auth.sign_ins
                 WHERE use_time < now() - $7::interval LIMIT 1000)
      UNION ALL (SELECT secret_hash FROM auth.sign_ins
                 WHERE github_host = $2 AND github_id = $3 ORDER BY use_time DESC OFFSET $8)))
    RETURNING secret_hash, use_time
  ), recorded AS (
    INSERT INTO auth.sign_outs (secret_hash)
    SELECT secret_hash FROM ended WHERE use_time >= now() - $7::interval
  ), swept AS (
    DELETE FROM auth.sign_outs WHERE secret_hash = ANY (ARRAY(
      SELECT secret_hash FROM auth.sign_outs WHERE create_time < now() - $9::interval
      LIMIT 1000 FOR UPDATE SKIP LOCKED)))
  INSERT INTO auth.sign_ins (secret_hash, github_host, github_id, login, name)
  VALUES ($1, $2, $3, $4, $5))sql";

// Use is noted at most once an hour, so that a lookup is nearly always a plain read.
constexpr absl::string_view kFind = R"sql(
  WITH live AS (
    SELECT * FROM auth.sign_ins
    WHERE secret_hash = ANY ($1) AND github_host = $2 AND use_time >= now() - $3::interval
  ), noted AS (
    UPDATE auth.sign_ins SET use_time = now()
    WHERE secret_hash IN (SELECT secret_hash FROM live WHERE use_time < now() - interval '1 hour'))
  SELECT secret_hash, github_id, login, name, NULL AS microseconds_since_sign_out FROM live
  UNION ALL
  SELECT secret_hash, NULL, NULL, NULL, (extract(epoch FROM now() - create_time) * 1e6)::bigint
  FROM auth.sign_outs WHERE secret_hash = ANY ($1))sql";

constexpr absl::string_view kSignOut = R"sql(
  WITH ended AS (
    DELETE FROM auth.sign_ins WHERE secret_hash = $1 RETURNING secret_hash
  ), swept AS (
    DELETE FROM auth.sign_outs WHERE secret_hash = ANY (ARRAY(
      SELECT secret_hash FROM auth.sign_outs WHERE create_time < now() - $2::interval
      LIMIT 1000 FOR UPDATE SKIP LOCKED)))
  INSERT INTO auth.sign_outs (secret_hash) SELECT secret_hash FROM ended)sql";

}  // namespace

Task<absl::Status> SignInStore::Create(const Context& context, const std::string& hash,
                                       const User& user,
                                       const std::optional<std::string>& replaces) {
  const std::string host = github_host_;
  co_return co_await database_.Run(context, [&](postgres::Connection& db) {
    return db
        .Query(kCreate, {hash, host, user.github_id, user.login, user.name, replaces, kMaxIdle,
                         kMaxSignInsPerUser - 1, kSignOutMemory})
        .status();
  });
}

Task<absl::StatusOr<SignInStore::Found>> SignInStore::Find(const Context& context,
                                                           const std::vector<std::string>& hashes) {
  const std::string host = github_host_;
  const auto find = [&](postgres::Connection& db) {
    return db.Query(kFind, {hashes, host, kMaxIdle});
  };
  CO_ASSIGN_OR_RETURN(const postgres::Rows rows, co_await database_.Run(context, find));
  Found found;
  for (const postgres::Row& row : rows) {
    const std::string& hash = row.Text("secret_hash");
    if (row.IsNull("github_id")) {
      found.since_sign_out.emplace(hash, row.Integer("microseconds_since_sign_out"));
    } else {
      found.users[hash] = {.github_id = row.Integer("github_id"),
                           .login = row.Text("login"),
                           .name = row.Text("name")};
    }
  }
  co_return found;
}

Task<absl::Status> SignInStore::SignOut(const Context& context, const std::string& hash) {
  co_return co_await database_.Run(context, [&](postgres::Connection& db) {
    return db.Query(kSignOut, {hash, kSignOutMemory}).status();
  });
}

}  // namespace gridworks::gateway
