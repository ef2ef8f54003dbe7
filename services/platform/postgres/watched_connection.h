#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "services/platform/postgres/connection.h"

namespace gridworks::postgres {

// A connection that one thread uses and another holds to a deadline. It opens when first needed,
// and again whenever the last one has become suspect.
class WatchedConnection {
 public:
  using Clock = std::chrono::steady_clock;

  explicit WatchedConnection(const Address& address) : address_(address) {}

  // For the owning thread. Runs `work`, whose queries fail once the deadline has passed.
  absl::Status Use(Clock::time_point deadline, absl::FunctionRef<absl::Status(Connection&)> work);
  void SetDeadline(Clock::time_point deadline);
  void Close();

  // For the watchdog: severs the connection if it is in use past its deadline at time `now`.
  // The end of time stands for the program's end, which severs it in any case.
  void Enforce(Clock::time_point now);
  bool is_open();

 private:
  const Address& address_;
  std::mutex mutex_;
  // Both are guarded by the mutex. Only the owning thread changes the first, so it reads it freely.
  std::unique_ptr<Connection> connection_;
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace gridworks::postgres
