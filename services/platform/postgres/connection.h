#pragma once

#include <chrono>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/platform/postgres/row.h"

namespace gridworks::postgres {

// Where the database is, checked.
class Address {
 public:
  // A postgres:// URL, or libpq's "host=… dbname=…".
  static absl::StatusOr<Address> Parse(const std::string& url);

  const std::string& conninfo() const { return conninfo_; }

 private:
  std::string conninfo_;
};

// One connection, which blocks its thread. libpqxx and its exceptions end here. An error is
//   UNAVAILABLE     if a later try may succeed. After a commit, the commit may have happened;
//   ALREADY_EXISTS  if a unique constraint refused the write;
//   INTERNAL        otherwise.
// Its message is fit for a client; the cause goes to the log.
class Connection {
 public:
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const Address& address);
  ~Connection();

  // The first query on a new connection: sets the formats and timeouts that the code relies on.
  absl::Status SetUp();

  // Runs one statement. Outside InTransaction() it commits by itself.
  absl::StatusOr<Rows> Query(absl::string_view sql, std::initializer_list<Param> params = {});

  // Runs statements that take no parameters, separated by semicolons.
  absl::Status Script(absl::string_view sql);

  // Commits if `body` returns OK, and otherwise rolls back. Transactions do not nest.
  absl::Status InTransaction(absl::FunctionRef<absl::Status()> body);

  absl::Status Listen(const std::string& channel);

  // The payloads received on that channel; none if `timeout` passes first.
  absl::StatusOr<std::vector<std::string>> AwaitNotifications(std::chrono::seconds timeout);

  // Whether it is fit for more work: it has not failed, and the server has not hung up meanwhile.
  bool IsSound() const;

  // Makes the running query, and all later ones, fail at once. Any thread may call it. This is the
  // only timeout that holds against a frozen server, whose kernel still answers TCP.
  void Sever() const;

 private:
  struct Link;
  explicit Connection(std::unique_ptr<Link> link);

  std::unique_ptr<Link> link_;
};

// What a client is told while the database cannot be used.
absl::Status DatabaseUnavailable();

}  // namespace gridworks::postgres
