#include "services/platform/postgres/connection.h"

#include <fcntl.h>
#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <pqxx/pqxx>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/platform/base/log.h"
#include "services/platform/base/status_macros.h"

// The calls that libpqxx 6 and 7 have in common are the ones that 7 deprecates.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#if PQXX_VERSION_MAJOR < 7 && defined(__SANITIZE_ADDRESS__)
// When the link is lost during a query, libpqxx 6 throws without freeing libpq's error result: 2 KB
// that no caller can reach.
extern "C" const char* __lsan_default_suppressions() { return "leak:PQmakeEmptyPGresult"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif

namespace gridworks::postgres {
namespace {

// Defaults, which the address may override.
constexpr absl::string_view kDefaults = "connect_timeout=3 fallback_application_name=gridworks";

// The timeouts release the locks of a program that froze or vanished in mid-transaction.
constexpr absl::string_view kSetUp = R"sql(
  SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET TimeZone = 'UTC';
  SET bytea_output = 'hex'; SET client_min_messages = 'error';
  SET default_transaction_isolation = 'read committed';
  SET statement_timeout = '10s'; SET idle_in_transaction_session_timeout = '10s')sql";

constexpr absl::string_view kUniqueViolation = "23505";

// SQLSTATE classes that pass: connection, transaction state (a demoted primary), deadlock,
// resources, locks, and operator intervention (shutdown and timeouts).
constexpr std::array kPassingClasses = {"08", "25", "40", "53", "55", "57"};

bool IsPassing(const std::string& sqlstate) {
  return sqlstate.empty() || std::ranges::any_of(kPassingClasses, [&](const char* prefix) {
           return sqlstate.starts_with(prefix);
         });
}

// Runs `call` into libpqxx and turns what it throws into a status.
absl::Status Catching(absl::FunctionRef<void()> call, const std::atomic<bool>& severed = false) {
  std::string cause;
  try {
    call();
    return absl::OkStatus();
  } catch (const pqxx::sql_error& error) {
    if (error.sqlstate() == kUniqueViolation) return absl::AlreadyExistsError("it exists already");
    if (!IsPassing(error.sqlstate())) {
      LogError("query failed", {{"sqlstate", error.sqlstate()}, {"cause", error.what()}});
      return absl::InternalError("the database refused a query; the server's log has the cause");
    }
    cause = error.what();
  } catch (const std::exception& error) {
    cause = error.what();
  }
  // libpq would blame the server for what Sever() did.
  if (!severed) LogWarning("database unavailable", {{"cause", cause}});
  return DatabaseUnavailable();
}

Rows Copy(const pqxx::result& result) {
  auto columns = std::make_shared<std::vector<std::string>>();
  for (pqxx::row::size_type i = 0; i < result.columns(); ++i) {
    columns->emplace_back(result.column_name(i));
  }
  Rows rows;
  for (const auto& row : result) {
    std::vector<std::optional<std::string>> values;
    for (const auto& field : row) {
      values.push_back(field.is_null() ? std::nullopt : std::optional<std::string>(field.c_str()));
    }
    rows.emplace_back(columns, std::move(values));
  }
  return rows;
}

class Receiver final : public pqxx::notification_receiver {
 public:
  using notification_receiver::notification_receiver;

  void operator()(const std::string& payload, int /*sender*/) override {
    payloads.push_back(payload);
  }

  std::vector<std::string> payloads;
};

}  // namespace

struct Connection::Link {
  explicit Link(const std::string& conninfo)
      : connection(conninfo), socket(fcntl(connection.sock(), F_DUPFD_CLOEXEC, 0)) {
#if PQXX_VERSION_MAJOR < 7
    // Or it would reconnect in silence, without its locks, settings and subscriptions.
    connection.inhibit_reactivation(true);
#endif
  }
  ~Link() { close(socket); }

  absl::Status Use(absl::FunctionRef<void()> call) {
    if (failed) return DatabaseUnavailable();
    absl::Status status = Catching(call, severed);
    failed = !status.ok() && !absl::IsAlreadyExists(status);
    return status;
  }

  absl::Status Execute(absl::FunctionRef<void(pqxx::transaction_base&)> call) {
    return Use([&] {
      if (transaction) return call(*transaction);
      pqxx::nontransaction autocommit(connection);
      call(autocommit);
    });
  }

  pqxx::connection connection;
  // A duplicate: libpq may close its own at any time, and the number may then be another file's.
  const int socket;
  std::optional<Receiver> receiver;
  std::optional<pqxx::work> transaction;
  bool failed = false;
  std::atomic<bool> severed = false;
};

absl::StatusOr<Address> Address::Parse(const std::string& url) {
  // libpq's own message is not passed on, since it may quote the password.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), &PQconninfoFree);
  if (options == nullptr) {
    return absl::InvalidArgumentError(
        "must be a URL such as postgres://user:password@host:5432/database, with any special "
        "character in the password percent-encoded, and only options that libpq knows");
  }
  Address address;
  address.conninfo_ = std::string(kDefaults);
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    absl::StrAppend(&address.conninfo_, " ", option->keyword, "='",
                    absl::StrReplaceAll(option->val, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
  }
  return address;
}

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const Address& address) {
  std::unique_ptr<Link> link;
  RETURN_IF_ERROR(Catching([&] { link = std::make_unique<Link>(address.conninfo()); }));
  return std::unique_ptr<Connection>(new Connection(std::move(link)));
}

absl::Status Connection::SetUp() { return Script(kSetUp); }

Connection::Connection(std::unique_ptr<Link> link) : link_(std::move(link)) {}

Connection::~Connection() {
  // libpqxx would wait for the server to acknowledge UNLISTEN.
  if (link_->receiver) Sever();
}

absl::StatusOr<Rows> Connection::Query(absl::string_view sql, std::initializer_list<Param> params) {
  std::vector<const char*> values;
  for (const Param& param : params) {
    // libpq would cut the text short there.
    if (param.text() && absl::StrContains(*param.text(), '\0')) {
      return absl::InvalidArgumentError("text must not contain a NUL character");
    }
    values.push_back(param.text() ? param.text()->c_str() : nullptr);
  }
  Rows rows;
  RETURN_IF_ERROR(link_->Execute([&](pqxx::transaction_base& transaction) {
    rows = Copy(transaction.exec_params(
        std::string(sql), pqxx::prepare::make_dynamic_params(values.begin(), values.end())));
  }));
  return rows;
}

absl::Status Connection::Script(absl::string_view sql) {
  return link_->Execute(
      [&](pqxx::transaction_base& transaction) { transaction.exec(std::string(sql)); });
}

absl::Status Connection::InTransaction(absl::FunctionRef<absl::Status()> body) {
  RETURN_IF_ERROR(link_->Use([&] { link_->transaction.emplace(link_->connection); }));
  const absl::Cleanup roll_back_unless_committed = [&] { link_->transaction.reset(); };
  RETURN_IF_ERROR(body());
  return link_->Use([&] { link_->transaction->commit(); });
}

absl::Status Connection::Listen(const std::string& channel) {
  return link_->Use([&] { link_->receiver.emplace(link_->connection, channel); });
}

absl::StatusOr<std::vector<std::string>> Connection::AwaitNotifications(
    std::chrono::seconds timeout) {
  RETURN_IF_ERROR(link_->Use([&] { link_->connection.await_notification(timeout.count(), 0); }));
  return std::exchange(link_->receiver->payloads, {});
}

bool Connection::IsSound() const {
  // A server has nothing to say to an idle connection but goodbye.
  pollfd input{.fd = link_->socket, .events = POLLIN};
  return !link_->failed && poll(&input, 1, 0) == 0;
}

void Connection::Sever() const {
  link_->severed = true;
  shutdown(link_->socket, SHUT_RDWR);
}

absl::Status DatabaseUnavailable() {
  return absl::UnavailableError("the database is not answering; try again in a moment");
}

}  // namespace gridworks::postgres
