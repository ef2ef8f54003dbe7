#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "services/platform/base/settings.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/loop/metrics.h"
#include "services/platform/postgres/connection.h"
#include "services/platform/postgres/migrations.h"
#include "services/platform/postgres/watched_connection.h"

namespace gridworks::postgres {

struct DatabaseOptions {
  static absl::StatusOr<DatabaseOptions> FromSettings(const Settings& settings);

  Address address;
  int pool_size = 0;
};

// A program's PostgreSQL: a pool of threads with a connection each, which keeps blocking queries
// off the event loop. It starts whether or not the server answers, migrates in the background, and
// recovers from an outage by itself. Its methods are for the loop's thread.
class Database {
 public:
  // For a job's wait and its queries together. Callers get 10 s, so they hear the real cause.
  static constexpr std::chrono::seconds kJobDeadline{5};

  // Jobs that may wait: about what the pool can work off within the deadline.
  static constexpr size_t kMaxWaitingJobs = 4096;

  Database(EventLoop& loop, Metrics& metrics, DatabaseOptions options, Schema schema);
  ~Database();

  // Runs `work(Connection&)`, which returns a Status or a StatusOr, on a pool thread, and then
  // `done(result)` on the loop. If `work` could not be run, the result is UNAVAILABLE. `work` may
  // outlive its caller, so it must own what it uses.
  template <typename Work, typename Done>
  void Run(Work work, Done done) {
    using Result = std::invoke_result_t<Work&, Connection&>;
    auto result = std::make_shared<Result>(DatabaseUnavailable());
    Submit([result,
            work = std::move(work)](Connection& connection) mutable { *result = work(connection); },
           [result, done = std::move(done)]() mutable { done(std::move(*result)); });
  }

  // Subscribes to a NOTIFY channel; at most once. Both functions run on the loop. Notifications
  // are lost while the connection is down, so `on_subscribed` is called each time it comes up:
  // read again whatever may have changed.
  void Listen(std::string channel, std::function<void(const std::string& payload)> on_notification,
              std::function<void()> on_subscribed);

 private:
  using Clock = WatchedConnection::Clock;

  struct Job {
    std::function<void(Connection&)> work;
    std::function<void()> done;
    Clock::time_point deadline;
  };

  struct Subscription {
    std::string channel;
    std::function<void(const std::string&)> on_notification;
    std::function<void()> on_subscribed;
  };

  void Submit(std::function<void(Connection&)> work, std::function<void()> done);

  // Each of these is a thread.
  void Work(const std::stop_token& stop, WatchedConnection& connection);
  void MigrateUntilDone(const std::stop_token& stop);
  void KeepListening(const std::stop_token& stop);
  void Watch(const std::stop_token& stop);

  absl::Status Relay(const std::stop_token& stop, Connection& connection);

  EventLoop& loop_;
  const DatabaseOptions options_;
  const Schema schema_;
  Subscription subscription_;
  prometheus::Gauge& open_gauge_;
  prometheus::Gauge& busy_gauge_;
  prometheus::Gauge& waiting_gauge_;

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<Job> jobs_;   // Guarded by mutex_.
  bool migrated_ = false;  // Guarded by mutex_.
  std::atomic<bool> closing_ = false;

  std::deque<WatchedConnection> pool_;
  WatchedConnection migrator_{options_.address};
  WatchedConnection listener_{options_.address};
  std::jthread watchdog_;
  std::vector<std::jthread> threads_;
};

}  // namespace gridworks::postgres
