#include "services/platform/loop/task.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

namespace gridworks {

void Spawn(EventLoop& loop, Task<void> task) {
  boost::asio::co_spawn(loop.context(), std::move(task), [](const std::exception_ptr& exception) {
    if (exception) std::rethrow_exception(exception);
  });
}

}  // namespace gridworks
