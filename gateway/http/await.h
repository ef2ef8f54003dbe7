#pragma once

#include <boost/asio/async_result.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <functional>
#include <memory>
#include <utility>

#include "gateway/http/task.h"

namespace gridworks {

// Lets a coroutine wait for a function that reports by callback. `start(done)` must see to it that
// `done(T)` is called once, later, on the loop.
template <typename T, typename Start>
Task<T> Await(const Start& start) {
  return boost::asio::async_initiate<const boost::asio::use_awaitable_t<>, void(T)>(
      [&start](auto resume) {
        // A std::function must be copyable, and Asio's handler is not.
        auto shared = std::make_shared<decltype(resume)>(std::move(resume));
        start(std::function<void(T)>([shared](T result) { (*shared)(std::move(result)); }));
      },
      boost::asio::use_awaitable);
}

}  // namespace gridworks
