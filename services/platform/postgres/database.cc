#include "services/platform/postgres/database.h"

#include <algorithm>
#include <cassert>

#include "services/platform/base/log.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::postgres {
namespace {

using namespace std::chrono_literals;

constexpr auto kWatchPeriod = 100ms;
constexpr auto kRetryPeriod = 500ms;

// Long enough to build an index on a large table.
constexpr auto kMigrationDeadline = std::chrono::minutes(10);

// A quiet LISTEN connection looks like a dead one, so it is tried this often.
constexpr auto kPingPeriod = 3s;

// Returns early, and false, when the thread is asked to stop.
bool Sleep(const std::stop_token& stop, std::chrono::milliseconds duration) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

absl::StatusOr<DatabaseOptions> DatabaseOptions::FromSettings(const Settings& settings) {
  ASSIGN_OR_RETURN(const std::string url, settings.Required("DATABASE_URL"));
  auto address = Address::Parse(url);
  if (!address.ok()) return BadSetting("DATABASE_URL", address.status().message());
  ASSIGN_OR_RETURN(const int pool_size, settings.Integer("DATABASE_POOL_SIZE", 8, 1, 256));
  return DatabaseOptions{.address = *std::move(address), .pool_size = pool_size};
}

Database::Database(EventLoop& loop, Metrics& metrics, DatabaseOptions options, Schema schema)
    : loop_(loop),
      options_(std::move(options)),
      schema_(std::move(schema)),
      open_gauge_(metrics.Gauge("database_connections", "Open connections in the pool.")),
      busy_gauge_(metrics.Gauge("database_connections_busy", "Pool connections at work.")),
      waiting_gauge_(metrics.Gauge("database_jobs_waiting", "Jobs waiting for a connection.")) {
  for (int i = 0; i < options_.pool_size; ++i) {
    threads_.emplace_back(std::bind_front(&Database::Work, this),
                          std::ref(pool_.emplace_back(options_.address)));
  }
  threads_.emplace_back(std::bind_front(&Database::MigrateUntilDone, this));
  watchdog_ = std::jthread(std::bind_front(&Database::Watch, this));
}

Database::~Database() {
  for (std::jthread& thread : threads_) thread.request_stop();
  // The watchdog goes last, and meanwhile cuts short whatever the others are waiting for.
  closing_ = true;
  threads_.clear();
}

void Database::Listen(std::string channel, std::function<void(const std::string&)> on_notification,
                      std::function<void()> on_subscribed) {
  assert(subscription_.channel.empty());
  subscription_ = {std::move(channel), std::move(on_notification), std::move(on_subscribed)};
  threads_.emplace_back(std::bind_front(&Database::KeepListening, this));
}

void Database::Submit(std::function<void(Connection&)> work, std::function<void()> done) {
  {
    const std::scoped_lock lock(mutex_);
    if (jobs_.size() >= kMaxWaitingJobs) return loop_.Post(std::move(done));
    jobs_.push_back({std::move(work), std::move(done), Clock::now() + kJobDeadline});
  }
  has_work_.notify_one();
}

void Database::Work(const std::stop_token& stop, WatchedConnection& connection) {
  while (true) {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, stop, [this] { return migrated_ && !jobs_.empty(); });
    if (stop.stop_requested()) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();

    busy_gauge_.Increment();
    // A failure to connect needs no report: the job's result starts out as UNAVAILABLE.
    connection
        .Use(job.deadline,
             [&](Connection& open) {
               job.work(open);
               return absl::OkStatus();
             })
        .IgnoreError();
    busy_gauge_.Decrement();
    loop_.Post(std::move(job.done));
  }
}

void Database::MigrateUntilDone(const std::stop_token& stop) {
  const auto migrate = [this](Connection& connection) { return Migrate(connection, schema_); };
  while (!migrator_.Use(Clock::now() + kMigrationDeadline, migrate).ok()) {
    if (!Sleep(stop, kRetryPeriod)) return;
  }
  migrator_.Close();
  LogInfo("database ready", {{"schema", schema_.name}});
  const std::scoped_lock lock(mutex_);
  migrated_ = true;
  has_work_.notify_all();
}

void Database::KeepListening(const std::stop_token& stop) {
  do {
    const auto relay = [&](Connection& connection) { return Relay(stop, connection); };
    listener_.Use(Clock::now() + kJobDeadline, relay).IgnoreError();
    listener_.Close();
  } while (Sleep(stop, kRetryPeriod));
}

absl::Status Database::Relay(const std::stop_token& stop, Connection& connection) {
  RETURN_IF_ERROR(connection.Listen(subscription_.channel));
  loop_.Post(subscription_.on_subscribed);
  while (!stop.stop_requested()) {
    listener_.SetDeadline(Clock::now() + kPingPeriod + kJobDeadline);
    ASSIGN_OR_RETURN(auto payloads, connection.AwaitNotifications(kPingPeriod));
    if (payloads.empty()) {
      RETURN_IF_ERROR(connection.Script("SELECT"));
      continue;
    }
    loop_.Post([this, payloads = std::move(payloads)] {
      for (const std::string& payload : payloads) subscription_.on_notification(payload);
    });
  }
  return absl::OkStatus();
}

void Database::Watch(const std::stop_token& stop) {
  while (Sleep(stop, kWatchPeriod)) {
    const Clock::time_point now = closing_ ? Clock::time_point::max() : Clock::now();
    for (WatchedConnection& connection : pool_) connection.Enforce(now);
    migrator_.Enforce(now);
    listener_.Enforce(now);
    open_gauge_.Set(static_cast<double>(std::ranges::count_if(pool_, &WatchedConnection::is_open)));

    const std::scoped_lock lock(mutex_);
    for (; !jobs_.empty() && jobs_.front().deadline <= now; jobs_.pop_front()) {
      loop_.Post(std::move(jobs_.front().done));
    }
    waiting_gauge_.Set(static_cast<double>(jobs_.size()));
  }
}

}  // namespace gridworks::postgres
