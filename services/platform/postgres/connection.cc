#include "services/platform/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/platform/base/cause.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::postgres {
namespace {

constexpr absl::string_view kSetUp = R"sql(
  -- The formats that Row relies on.
  SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET TimeZone = 'UTC';
  SET bytea_output = 'hex'; SET client_min_messages = 'error';
  SET default_transaction_isolation = 'read committed';
  -- These also release the locks of a program that froze or vanished in mid-transaction.
  SET statement_timeout = '4s'; SET idle_in_transaction_session_timeout = '10s';
  -- One user's query gets one of the server's cores.
  SET max_parallel_workers_per_gather = 0;
  -- Tells triggers that an Announcer is at work.
  SET gridworks.announces_later = 'on';
  -- To hang up ends the query, except on PostgreSQL 13 and on Windows.
  DO $$ BEGIN SET client_connection_check_interval = '100ms';
  EXCEPTION WHEN undefined_object OR invalid_parameter_value THEN NULL; END $$)sql";

// How often a wait looks at its deadline and its stop token.
constexpr int kPollMs = 100;

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

absl::Status ErrorOf(const PGresult& result) {
  // SQLSTATE classes: connection, transaction state (a demoted primary), deadlock, resources,
  // locks, and operator intervention (shutdown).
  constexpr std::array kTransient = {"08", "25", "40", "53", "55", "57"};
  constexpr absl::string_view kUniqueViolation = "23505";
  constexpr absl::string_view kTimedOut = "57014";

  const char* sqlstate = PQresultErrorField(&result, PG_DIAG_SQLSTATE);
  if (sqlstate != nullptr && sqlstate == kTimedOut) {
    return WithCause(DatabaseBusy(), absl::StripAsciiWhitespace(PQresultErrorMessage(&result)));
  }
  if (sqlstate == nullptr || std::ranges::any_of(kTransient, [&](const char* prefix) {
        return absl::StartsWith(sqlstate, prefix);
      })) {
    return DatabaseUnavailable();
  }
  if (sqlstate == kUniqueViolation) return absl::AlreadyExistsError("it exists already");
  return absl::InternalError("the database refused a query; the server's log has the cause");
}

Rows RowsOf(const PGresult& result) {
  auto columns = std::make_shared<std::vector<std::string>>();
  for (int i = 0; i < PQnfields(&result); ++i) columns->emplace_back(PQfname(&result, i));
  Rows rows;
  for (int row = 0; row < PQntuples(&result); ++row) {
    std::vector<std::optional<std::string>> values(columns->size());
    for (int i = 0; i < std::ssize(values); ++i) {
      if (PQgetisnull(&result, row, i) == 0) values[i] = PQgetvalue(&result, row, i);
    }
    rows.emplace_back(columns, std::move(values));
  }
  return rows;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const Address& address,
                                                             std::stop_token stop) {
  PGconn* link = PQconnectdb(address.conninfo().c_str());
  std::unique_ptr<Connection> connection(new Connection(link, std::move(stop)));
  if (PQstatus(link) != CONNECTION_OK || PQsetnonblocking(link, 1) != 0) {
    return connection->Fail(DatabaseUnavailable(), PQerrorMessage(link));
  }
  // libpq would print them into our log, which is JSON.
  PQsetNoticeProcessor(link, [](void* /*state*/, const char* /*notice*/) {}, nullptr);
  RETURN_IF_ERROR(connection->Script(kSetUp));
  return connection;
}

Connection::~Connection() { PQfinish(link_); }

absl::StatusOr<Rows> Connection::Query(absl::string_view sql, absl::Span<const Param> params) {
  RETURN_IF_ERROR(context_.Check());
  std::vector<const char*> values;
  for (const Param& param : params) {
    // libpq would cut the text short there.
    if (param.text() && absl::StrContains(*param.text(), '\0')) {
      return absl::InvalidArgumentError("text must not contain a NUL character");
    }
    values.push_back(param.text() ? param.text()->c_str() : nullptr);
  }
  const auto send = [&] {
    return PQsendQueryParams(link_, Localize(sql).c_str(), static_cast<int>(values.size()), nullptr,
                             values.data(), nullptr, nullptr, /*resultFormat=*/0);
  };
  return Execute(send, context_);
}

absl::Status Connection::Script(absl::string_view sql) {
  return Execute([&] { return PQsendQuery(link_, Localize(sql).c_str()); }).status();
}

absl::Status Connection::InTransaction(absl::FunctionRef<absl::Status()> body, Mode mode) {
  RETURN_IF_ERROR(Script(mode == Mode::kSnapshot ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                                                 : "BEGIN"));
  absl::Status outcome = body();
  outcome.Update(context_.Check());
  outcome.Update(Script(outcome.ok() ? "COMMIT" : "ROLLBACK"));
  return outcome;
}

absl::Status Connection::Listen(absl::string_view channel) {
  listening_ = true;
  return Script(absl::StrCat("LISTEN ", channel));
}

absl::StatusOr<std::vector<std::string>> Connection::AwaitNotifications(Clock::duration timeout) {
  const Clock::time_point end = Clock::now() + timeout;
  RETURN_IF_ERROR(WaitUntil([&] { return !notifications_.empty() || Clock::now() >= end; }));
  return std::exchange(notifications_, {});
}

bool Connection::IsSound() const {
  // A server has nothing to say to an idle connection but goodbye.
  pollfd input{.fd = PQsocket(link_), .events = POLLIN};
  return failure_.ok() && poll(&input, 1, 0) == 0;
}

std::string Connection::Localize(absl::string_view sql) const {
  if (schema_.usual == schema_.actual) return std::string(sql);
  return absl::StrReplaceAll(sql, {{" " + schema_.usual + ".", " " + schema_.actual + "."}});
}

absl::StatusOr<Rows> Connection::Execute(absl::FunctionRef<int()> send, const Context& wanted_by) {
  RETURN_IF_ERROR(failure_);
  if (send() != 1) return Fail(DatabaseUnavailable(), PQerrorMessage(link_));
  absl::StatusOr<Rows> outcome = Rows();
  while (true) {
    RETURN_IF_ERROR(WaitUntil([&] { return PQisBusy(link_) == 0; }, wanted_by));
    const Result result(PQgetResult(link_), &PQclear);
    if (result == nullptr) return outcome;
    if (PQresultStatus(result.get()) != PGRES_FATAL_ERROR) {
      outcome = RowsOf(*result);
      const absl::string_view verb = absl::string_view(PQcmdStatus(result.get())).substr(0, 6);
      has_written_ |= verb == "INSERT" || verb == "UPDATE" || verb == "DELETE";
    } else if (absl::Status error = ErrorOf(*result);
               absl::IsAlreadyExists(error) || IsBusy(error)) {
      outcome = std::move(error);
    } else {
      return Fail(std::move(error), PQresultErrorMessage(result.get()));
    }
  }
}

absl::Status Connection::WaitUntil(absl::FunctionRef<bool()> done, const Context& wanted_by) {
  while (true) {
    const int unsent = PQflush(link_);
    // A pooler can pass on notifications that another client asked for.
    while (PGnotify* notification = PQnotifies(link_)) {
      if (listening_) notifications_.emplace_back(notification->extra);
      PQfreemem(notification);
    }
    if (done()) return absl::OkStatus();
    if (stop_.stop_requested()) return Fail(DatabaseUnavailable(), "the program is stopping");
    if (Clock::now() >= deadline_) return Fail(DatabaseUnavailable(), "no answer by the deadline");
    pollfd socket{.fd = PQsocket(link_), .events = POLLIN};
    if (unsent == 1) socket.events |= POLLOUT;
    const bool has_news = unsent < 0 || poll(&socket, 1, kPollMs) > 0;
    if (unsent < 0 || (has_news && PQconsumeInput(link_) == 0)) {
      return Fail(DatabaseUnavailable(), PQerrorMessage(link_));
    }
    // It costs the connection, so a quick query is left to finish. PQcancel() would keep the
    // connection, but blocks without limit on a frozen server.
    if (!has_news && !wanted_by.Check().ok()) return Fail(wanted_by.Check(), "a query was ended");
  }
}

absl::Status Connection::Fail(absl::Status error, absl::string_view cause) {
  failure_ = WithCause(std::move(error), absl::StripAsciiWhitespace(cause));
  return failure_;
}

absl::Status DatabaseUnavailable() {
  return TryAgain("DATABASE_UNAVAILABLE", "the database is not answering; try again in a moment");
}

absl::Status DatabaseBusy() {
  return TryAgain("BUSY", "the database is busy; try again in a moment");
}

bool IsBusy(const absl::Status& error) { return ReasonOf(error) == "BUSY"; }

}  // namespace gridworks::postgres
