#pragma once

#include "services/platform/loop/event_loop.h"

namespace gridworks::gateway {

// Lets something happen at most once in a period.
class Throttle {
 public:
  Throttle(const EventLoop& loop, Instant::duration period) : loop_(loop), period_(period) {}

  bool Admit() {
    if (loop_.Now() < next_) return false;
    next_ = loop_.Now() + period_;
    return true;
  }

 private:
  const EventLoop& loop_;
  Instant::duration period_;
  Instant next_ = Instant::min();
};

}  // namespace gridworks::gateway
