#include "services/platform/postgres/watched_connection.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "services/platform/base/log.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::postgres {

absl::Status WatchedConnection::Use(Clock::time_point deadline,
                                    absl::FunctionRef<absl::Status(Connection&)> work) {
  if (Clock::now() >= deadline) return DatabaseUnavailable();
  SetDeadline(deadline);
  const absl::Cleanup lift_deadline = [this] { SetDeadline(Clock::time_point::max()); };
  if (connection_ == nullptr || !connection_->IsSound()) {
    Close();
    ASSIGN_OR_RETURN(std::unique_ptr<Connection> opened, Connection::Open(address_));
    {
      const std::scoped_lock lock(mutex_);
      connection_ = std::move(opened);
    }
    RETURN_IF_ERROR(connection_->SetUp());
  }
  return work(*connection_);
}

void WatchedConnection::SetDeadline(Clock::time_point deadline) {
  const std::scoped_lock lock(mutex_);
  deadline_ = deadline;
}

void WatchedConnection::Close() {
  const std::scoped_lock lock(mutex_);
  connection_.reset();
}

void WatchedConnection::Enforce(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (connection_ == nullptr || now < deadline_) return;
  connection_->Sever();
  deadline_ = Clock::time_point::max();
  if (now != Clock::time_point::max()) {
    LogWarning("database unavailable", {{"cause", "no answer by the deadline"}});
  }
}

bool WatchedConnection::is_open() {
  const std::scoped_lock lock(mutex_);
  return connection_ != nullptr;
}

}  // namespace gridworks::postgres
