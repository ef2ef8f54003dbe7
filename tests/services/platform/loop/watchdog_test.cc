#include "services/platform/loop/watchdog.h"

#include <gtest/gtest.h>

#include <atomic>

#include "tests/services/platform/real_loop.h"

namespace gridworks {
namespace {

TEST(WatchLoop, ReportsAStuckLoopAndItsRecovery) {
  MainLoop loop;
  std::atomic<bool> alive = true;
  const std::jthread watchdog = WatchLoop(loop, std::chrono::milliseconds(5), [&](bool is_alive) {
    alive = is_alive;
    alive.notify_all();
  });
  alive.wait(true);
  EXPECT_FALSE(alive);
  RunUntil(loop, [&] { return alive.load(); });
}

}  // namespace
}  // namespace gridworks
