#pragma once

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "services/platform/loop/main_loop.h"
#include "services/platform/loop/task.h"

// Drives a real loop from a test's own thread, for code that has other threads or sockets.

namespace gridworks {

// Throws after a minute, which suits a sanitizer build on a busy machine.
inline void RunUntil(MainLoop& loop, const std::function<bool()>& done) {
  const Instant end = loop.Now() + std::chrono::minutes(1);
  const auto keep_running = boost::asio::make_work_guard(loop.context());
  loop.context().restart();
  while (!done()) {
    if (loop.Now() > end) throw std::runtime_error("gave up waiting");
    loop.context().run_one_for(std::chrono::milliseconds(5));
  }
}

// Spawns `task`. The result is filled in when it ends.
template <typename T>
std::shared_ptr<std::optional<T>> Begin(MainLoop& loop, Task<T> task) {
  auto result = std::make_shared<std::optional<T>>();
  boost::asio::co_spawn(loop.context(), std::move(task),
                        [result](const std::exception_ptr& exception, T value) {
                          if (exception) std::rethrow_exception(exception);
                          *result = std::move(value);
                        });
  return result;
}

template <typename T>
T WaitFor(MainLoop& loop, const std::shared_ptr<std::optional<T>>& result) {
  RunUntil(loop, [&] { return result->has_value(); });
  return result->value();
}

template <typename T>
T WaitFor(MainLoop& loop, Task<T> task) {
  return WaitFor(loop, Begin(loop, std::move(task)));
}

}  // namespace gridworks
