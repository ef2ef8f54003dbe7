#pragma once

#include <list>
#include <string>
#include <utility>

#include "services/platform/base/status_macros.h"
#include "services/platform/context/context.h"
#include "services/platform/loop/task.h"
#include "services/platform/rpc/channel.h"

namespace gridworks::rpc {

// The response that goes with a request, as the service's NAME.rpc.h declares.
template <typename Request>
using ResponseOf = decltype(ResponseTo(std::declval<Request>()));

// Makes unary calls. Destroying it cancels those that are open, and destroys their coroutines.
class UnaryClient {
 public:
  explicit UnaryClient(Channel& channel);
  ~UnaryClient();

  // The call carries the trace and the authorization of `context`, and ends at its deadline or
  // cancellation, or after `timeout` at the latest.
  template <typename Request>
  Task<absl::StatusOr<ResponseOf<Request>>> Call(const Context& context, const Request& request,
                                                 std::chrono::milliseconds timeout) {
    const std::string sent = request.SerializeAsString();
    CO_ASSIGN_OR_RETURN(
        const std::string bytes,
        co_await Call(context, MethodTaking(*Request::descriptor()), sent, timeout));
    ResponseOf<Request> response;
    if (!response.ParseFromString(bytes)) co_return absl::InternalError("bad response");
    co_return response;
  }

  // The same in bytes.
  Task<absl::StatusOr<std::string>> Call(const Context& context,
                                         const google::protobuf::MethodDescriptor& method,
                                         const std::string& request,
                                         std::chrono::milliseconds timeout);

 private:
  struct Pending;

  Channel& channel_;
  std::list<Pending> pending_;
};

}  // namespace gridworks::rpc
