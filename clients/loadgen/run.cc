#include "clients/loadgen/run.h"

#include <unistd.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <ctime>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::loadgen {
namespace {

// How long after the ramp the last client may take to be served.
constexpr absl::Duration kReadyDeadline = absl::Minutes(2);

struct Usage {
  absl::Duration cpu;
  int64_t resident_bytes = 0;
};

absl::StatusOr<Usage> UsageOf(const std::vector<int>& pids) {
  Usage usage;
  for (const int pid : pids) {
    clockid_t clock{};
    timespec cpu{};
    int64_t mapped_pages = 0;
    int64_t resident_pages = 0;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &cpu) != 0 ||
        !(std::ifstream(absl::StrCat("/proc/", pid, "/statm")) >> mapped_pages >> resident_pages)) {
      return absl::NotFoundError(absl::StrCat("there is no process ", pid));
    }
    usage.cpu += absl::DurationFromTimespec(cpu);
    usage.resident_bytes += resident_pages * sysconf(_SC_PAGESIZE);
  }
  return usage;
}

// Runs the loop until `is_over`, which is asked every few milliseconds, and returns how long it
// took.
absl::Duration RunPhase(absl::string_view name, MainLoop& loop, const Tally& tally,
                        absl::FunctionRef<bool(absl::Duration elapsed)> is_over) {
  const auto busy = boost::asio::make_work_guard(loop.context());
  const Instant start = loop.Now();
  const auto elapsed = [&] { return absl::FromChrono(loop.Now() - start); };
  absl::Duration next_progress = absl::Seconds(1);
  loop.context().restart();
  while (!is_over(elapsed())) {
    loop.context().run_for(MainLoop::kTimerSlack);
    if (elapsed() < next_progress) continue;
    next_progress += absl::Seconds(1);
    std::cerr << absl::StreamFormat("%s, %d s: %d ready, %d done, %d lost, %d failed\n", name,
                                    absl::ToInt64Seconds(elapsed()), tally.ready_clients,
                                    tally.delays_ms.size(), tally.lost_grids, tally.failures);
  }
  return elapsed();
}

}  // namespace

absl::StatusOr<nlohmann::json> Run(const Plan& plan, MainLoop& loop, Tally& tally,
                                   const std::function<std::unique_ptr<Client>(int index)>& make) {
  const auto run_for = [&](absl::string_view name, absl::Duration duration) {
    return RunPhase(name, loop, tally, [=](absl::Duration elapsed) { return elapsed >= duration; });
  };
  ASSIGN_OR_RETURN(const Usage idle, UsageOf(plan.server_pids));

  std::vector<std::unique_ptr<Client>> clients;
  const absl::Duration until_ready = RunPhase("starting", loop, tally, [&](absl::Duration elapsed) {
    const double share = elapsed >= plan.ramp ? 1 : absl::FDivDuration(elapsed, plan.ramp);
    while (static_cast<double>(clients.size()) < share * plan.clients &&
           std::ssize(clients) - tally.ready_clients < plan.most_waiting) {
      clients.push_back(make(static_cast<int>(clients.size())));
    }
    return tally.ready_clients == plan.clients || tally.failures > 0 ||
           elapsed > plan.ramp + kReadyDeadline;
  });
  if (tally.ready_clients < plan.clients) {
    return absl::UnavailableError(
        absl::StrCat(tally.ready_clients, " of ", plan.clients, " clients were served; ",
                     tally.failures > 0 ? tally.first_failure : "the others got no answer"));
  }

  run_for("warming up", plan.margin);
  tally.StartMeasuring();
  ASSIGN_OR_RETURN(const Usage before, UsageOf(plan.server_pids));
  const absl::Duration elapsed = run_for("measuring", plan.duration);
  ASSIGN_OR_RETURN(const Usage after, UsageOf(plan.server_pids));
  for (const auto& client : clients) client->CountOverdue();

  nlohmann::json report = tally.Report(elapsed);
  report["clients"] = plan.clients;
  report["secondsUntilReady"] = absl::ToDoubleSeconds(until_ready);
  if (!plan.server_pids.empty()) {
    report["serverCpuSeconds"] = absl::ToDoubleSeconds(after.cpu - before.cpu);
    report["serverGrowthBytes"] = after.resident_bytes - idle.resident_bytes;
  }
  run_for("finishing", plan.margin);
  return report;
}

}  // namespace gridworks::loadgen
