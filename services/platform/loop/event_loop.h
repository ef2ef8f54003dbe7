#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "absl/time/time.h"

namespace boost::asio {
class io_context;
}  // namespace boost::asio

namespace gridworks {

// A point on the monotonic clock, which no change of the date moves.
using Instant = std::chrono::steady_clock::time_point;

class Timer;

// The one thread on which a program keeps its state, so that the state needs no locks. Other
// threads, gRPC's and the database's, hand their results over with Post(). Nothing on it may block.
// It is also the program's clock, which lets a test move time by hand.
class EventLoop {
 public:
  virtual ~EventLoop() = default;

  virtual Instant Now() const = 0;
  virtual absl::Time WallTime() const = 0;

  // Runs `task` on the loop, after the tasks already posted. Any thread may call it. Tasks left
  // when the loop stops are destroyed without being run.
  virtual void Post(std::function<void()> task) = 0;

  // For sockets and coroutines.
  virtual boost::asio::io_context& context() = 0;

 protected:
  // Asks for RunDueTimers() to be called at `when`, in place of any earlier request.
  virtual void WakeAt(Instant when) = 0;
  void RunDueTimers();

 private:
  friend class Timer;
  using Timers = std::multimap<Instant, Timer*>;

  Timers timers_;
  std::optional<Instant> due_time_;  // While timers run: the time up to which they do.
};

// Calls a function on the loop at a set time. Once cancelled or destroyed it never fires, so the
// function may safely point at the timer's owner. For the loop's thread only.
class Timer {
 public:
  Timer(EventLoop& loop, std::function<void()> on_fire)
      : loop_(loop), on_fire_(std::move(on_fire)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { Cancel(); }

  // Each replaces the time set before.
  void Set(Instant when);
  void SetAfter(Instant::duration delay) { Set(loop_.Now() + delay); }
  // Called from another timer's function: fires in the same wake-up, after all that are due in it.
  void SetAfterDueTimers() { Set(loop_.due_time_.value_or(loop_.Now())); }
  void Cancel();

 private:
  friend class EventLoop;

  EventLoop& loop_;
  std::function<void()> on_fire_;
  std::optional<EventLoop::Timers::iterator> entry_;
};

}  // namespace gridworks
