#pragma once

#include <chrono>
#include <list>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "deploy/local/launcher/child.h"
#include "deploy/local/launcher/data_directory.h"
#include "deploy/local/launcher/descriptor.h"

namespace gridworks::launcher {

// Starts processes and keeps them running. It takes over SIGINT and SIGTERM: either makes the
// method that is waiting return CANCELLED.
class Supervisor {
 public:
  explicit Supervisor(DataDirectory data);

  // Stops every process, the last started first, and waits for them.
  ~Supervisor();

  // Runs a command to its end. If it fails, the error has its last output.
  absl::Status Run(Command command);

  // Starts a server and waits until it is ready. From then on it is restarted whenever it ends.
  absl::Status Start(Command command, absl::FunctionRef<bool(pid_t)> is_ready);

  // Keeps the servers running for as long as it takes `is_over` to hold.
  absl::Status WatchUntil(absl::FunctionRef<bool()> is_over);

  // Returns only on a signal, or when a restarted program refuses its settings.
  absl::Status Watch();

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Child child;
    bool keep_running = false;
    Clock::time_point start_time;
    Clock::duration backoff{};
    std::optional<Clock::time_point> restart_time;
  };

  absl::Status Launch(Entry& entry);
  absl::Status Tend(Entry& entry);
  absl::Status Step(bool hurry);
  std::filesystem::path PidFile(const Entry& entry) const;

  DataDirectory data_;
  Descriptor signals_;
  std::list<Entry> entries_;
};

}  // namespace gridworks::launcher
