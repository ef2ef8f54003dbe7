#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>

#include "absl/status/statusor.h"
#include "services/platform/base/settings.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/loop/metrics.h"
#include "services/platform/postgres/listener.h"
#include "services/platform/postgres/migrations.h"
#include "services/platform/postgres/pool.h"

namespace gridworks::postgres {

struct DatabaseOptions {
  static absl::StatusOr<DatabaseOptions> FromSettings(const Settings& settings);

  Address address;
  int pool_size = 0;
};

// A program's PostgreSQL, which keeps blocking queries off the event loop. It starts whether or not
// the server answers, migrates in the background, and recovers from an outage by itself. Its
// methods are for the loop's thread.
class Database {
 public:
  Database(EventLoop& loop, Metrics& metrics, DatabaseOptions options, Schema schema);

  // Runs `work(Connection&)`, which returns a Status or a StatusOr, on a pool thread, and then
  // `done(result)` on the loop. If `work` could not be run, the result is UNAVAILABLE. `work` may
  // outlive its caller, so it must own what it uses.
  template <typename Work, typename Done>
  void Run(Work work, Done done) {
    using Result = std::invoke_result_t<Work&, Connection&>;
    auto result = std::make_shared<Result>(DatabaseUnavailable());
    auto report = [result, done = std::move(done)]() mutable { done(std::move(*result)); };
    pool_.Submit({.work = [result, work = std::move(work)](
                              Connection& connection) mutable { *result = work(connection); },
                  .done = [this, report]() mutable { loop_.Post(std::move(report)); }});
  }

  // At most once, and before the loop runs.
  void Listen(Subscription subscription);

  // Whether the schema has been migrated, and notifications have been seen to arrive. Until then
  // the log says why not. A later outage does not take it back.
  bool ready() const { return ready_gauge_.Value() == 1; }

 private:
  void MigrateUntilDone(const std::stop_token& stop, const Schema& schema);
  // How an attempt to get ready, or to subscribe again, has ended. Any thread may call it.
  void Report(const absl::Status& outcome);

  EventLoop& loop_;
  const Address address_;
  prometheus::Gauge& ready_gauge_;

  std::mutex mutex_;
  int steps_until_ready_ = 1;  // Guarded by mutex_.
  std::string last_cause_;     // Guarded by mutex_.

  Pool pool_;
  std::optional<Listener> listener_;
  std::jthread migrator_;
};

}  // namespace gridworks::postgres
