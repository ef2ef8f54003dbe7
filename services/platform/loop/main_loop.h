#pragma once

#include <functional>
#include <memory>

#include "services/platform/loop/event_loop.h"

namespace gridworks {

// The real event loop, on Boost.Asio. Make it first in main(), since it must outlive everything
// that posts to it.
class MainLoop final : public EventLoop {
 public:
  // Timers fire up to this late. In return thousands of them share one wake-up, and what they
  // send shares one write.
  static constexpr std::chrono::milliseconds kTimerSlack{20};

  // The start of the slot that holds `time`. A timer set for one has no slack to wait for.
  static Instant SlotOf(Instant time) { return time - time.time_since_epoch() % kTimerSlack; }

  MainLoop();
  ~MainLoop() override;

  Instant Now() const override { return std::chrono::steady_clock::now(); }
  absl::Time WallTime() const override;
  void Post(std::function<void()> task) override;
  boost::asio::io_context& context() override;

  // Runs on this thread until Stop(). The first SIGTERM or SIGINT calls `on_signal`.
  void Run(std::function<void()> on_signal);

  // Any thread may call it.
  void Stop();

 private:
  void WakeAt(Instant when) override;

  struct Asio;
  std::unique_ptr<Asio> asio_;
};

}  // namespace gridworks
