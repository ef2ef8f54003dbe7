#pragma once

#include <boost/asio/awaitable.hpp>

namespace gridworks {

// A coroutine on the event loop.
//
// GCC 12 destroys a lambda or a braced temporary twice when it is built inside a co_await
// expression, so such arguments get a name on the line before.
template <typename T>
using Task = boost::asio::awaitable<T>;

}  // namespace gridworks
