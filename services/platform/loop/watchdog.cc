#include "services/platform/loop/watchdog.h"

#include <atomic>
#include <memory>
#include <utility>

#include "services/platform/base/sleep.h"

namespace gridworks {

std::jthread WatchLoop(EventLoop& loop, std::chrono::milliseconds period,
                       std::function<void(bool is_alive)> report) {
  // Periods are counted, and not read off the clock, so that a suspended program is not stuck.
  constexpr int kPatience = 10;
  return std::jthread([&loop, period, report = std::move(report)](const std::stop_token& stop) {
    const auto is_waiting = std::make_shared<std::atomic<bool>>(false);
    for (int missed = 0; Sleep(stop, period);) {
      if (is_waiting->exchange(true)) {
        if (++missed == kPatience) report(false);
      } else {
        if (std::exchange(missed, 0) >= kPatience) report(true);
        loop.Post([is_waiting] { *is_waiting = false; });
      }
    }
  });
}

}  // namespace gridworks
