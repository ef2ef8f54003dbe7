#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <thread>

#include "services/platform/loop/main_loop.h"
#include "tests/services/platform/fake_loop.h"

namespace gridworks {
namespace {

using namespace std::chrono_literals;

TEST(Timer, FiresOnceAtTheTimeLastSet) {
  FakeLoop loop;
  std::string fired;
  Timer a(loop, [&] { fired += 'a'; });
  Timer b(loop, [&] { fired += 'b'; });
  a.SetAfter(1s);
  b.SetAfter(2s);
  a.SetAfter(3s);
  loop.Advance(2s);
  EXPECT_EQ(fired, "b");
  loop.Advance(9s);
  EXPECT_EQ(fired, "ba");
}

TEST(Timer, MayDestroyItselfAndAnotherThatIsDue) {
  FakeLoop loop;
  int fired = 0;
  std::unique_ptr<Timer> first;
  auto second = std::make_unique<Timer>(loop, [&] { fired += 10; });
  first = std::make_unique<Timer>(loop, [&] {
    first.reset();
    second.reset();
    ++fired;
  });
  first->SetAfter(1s);
  second->SetAfter(1s);
  loop.Advance(1s);
  EXPECT_EQ(fired, 1);
}

TEST(MainLoop, RunsWhatOtherThreadsPostOnItsOwn) {
  MainLoop loop;
  std::thread::id ran_on;
  Timer timer(loop, [&] {
    ran_on = std::this_thread::get_id();
    loop.Stop();
  });
  const std::jthread other([&] { loop.Post([&] { timer.SetAfter({}); }); });
  loop.Run([] {});
  EXPECT_EQ(ran_on, std::this_thread::get_id());
}

}  // namespace
}  // namespace gridworks
