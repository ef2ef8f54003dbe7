#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/platform/context/context.h"
#include "services/platform/postgres/address.h"
#include "services/platform/postgres/row.h"

struct pg_conn;

namespace gridworks::postgres {

using Clock = std::chrono::steady_clock;

// For all of a job's queries. A server that is only slow ends a query sooner by itself.
inline constexpr std::chrono::seconds kJobDeadline{5};

// Between attempts to reach a server that would not have us.
inline constexpr std::chrono::milliseconds kRetryPeriod{500};

// SQL is written with a schema's usual name, as in "FROM game.players". Where that name is another
// party's, the schema has a different one.
struct SchemaName {
  std::string usual;
  std::string actual;
};

// One libpq connection, which blocks its thread. An error is
//   UNAVAILABLE     if a later try may succeed. After a commit, the commit may have happened;
//   ALREADY_EXISTS  if a unique constraint refused the write;
//   INTERNAL        otherwise.
// Its message is fit for a client, and CauseOf() has the server's.
class Connection {
 public:
  // Its first deadline is kJobDeadline away. `stop` cuts any wait for the server short.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const Address& address,
                                                          std::stop_token stop = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Queries fail from then on. The deadline is kept on this side, because no timeout of the
  // server's or of TCP's holds against a frozen server whose kernel still answers.
  void SetDeadline(Clock::time_point deadline) { deadline_ = deadline; }

  // Once the caller of `context` has gone, no query begins, a slow one is ended, and no
  // transaction commits.
  void SetContext(Context context) { context_ = std::move(context); }

  // From now on, the usual name between a space and a dot stands for the actual one.
  void UseSchema(SchemaName schema) { schema_ = std::move(schema); }

  // Runs one statement. Outside InTransaction() it commits by itself.
  absl::StatusOr<Rows> Query(absl::string_view sql, absl::Span<const Param> params = {});

  // Runs statements that take no parameters, separated by semicolons.
  absl::Status Script(absl::string_view sql);

  enum class Mode {
    kReadWrite,
    // Read only, and every query sees the database as the first one did.
    kSnapshot,
  };

  // Commits if `body` returns OK, and otherwise rolls back. Transactions do not nest.
  absl::Status InTransaction(absl::FunctionRef<absl::Status()> body, Mode mode = Mode::kReadWrite);

  // `channel` is a plain identifier.
  absl::Status Listen(absl::string_view channel);

  // The payloads received since the last call; none if `timeout` passes first.
  absl::StatusOr<std::vector<std::string>> AwaitNotifications(Clock::duration timeout);

  // Whether an INSERT, UPDATE or DELETE has run since the last time that this was asked.
  bool TakeHasWritten() { return std::exchange(has_written_, false); }

  // The error after which the connection does no more work, if it has had one.
  const absl::Status& failure() const { return failure_; }

  // Whether it is fit for more work: it has not failed, and the server has not hung up meanwhile.
  bool IsSound() const;

 private:
  Connection(pg_conn* link, std::stop_token stop) : link_(link), stop_(std::move(stop)) {}

  std::string Localize(absl::string_view sql) const;
  // Starts a command with `send`, and waits for its results.
  absl::StatusOr<Rows> Execute(absl::FunctionRef<int()> send, const Context& wanted_by = {});
  // Exchanges bytes with the server until `done`, the deadline, or the going of `wanted_by`.
  absl::Status WaitUntil(absl::FunctionRef<bool()> done, const Context& wanted_by = {});
  absl::Status Fail(absl::Status error, absl::string_view cause);

  pg_conn* const link_;
  const std::stop_token stop_;
  Clock::time_point deadline_ = Clock::now() + kJobDeadline;
  Context context_;
  SchemaName schema_;
  bool listening_ = false;
  bool has_written_ = false;
  std::vector<std::string> notifications_;
  absl::Status failure_;
};

// As InTransaction(), for a `body` that returns a StatusOr.
template <typename Body>
auto Transact(Connection& db, Body body, Connection::Mode mode = Connection::Mode::kReadWrite) {
  decltype(body()) result;
  const absl::Status outcome = db.InTransaction([&] { return (result = body()).status(); }, mode);
  if (!outcome.ok()) result = outcome;
  return result;
}

// What a client is told while the database cannot be reached, and while it has too much to do.
absl::Status DatabaseUnavailable();
absl::Status DatabaseBusy();
bool IsBusy(const absl::Status& error);

}  // namespace gridworks::postgres
