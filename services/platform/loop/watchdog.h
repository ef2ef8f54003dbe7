#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "services/platform/loop/event_loop.h"

namespace gridworks {

// Starts a thread that gives the loop a task every `period`. It calls `report(false)` once a task
// has waited for ten periods, and `report(true)` when that task has run after all.
std::jthread WatchLoop(EventLoop& loop, std::chrono::milliseconds period,
                       std::function<void(bool is_alive)> report);

}  // namespace gridworks
