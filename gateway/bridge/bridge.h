#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "gateway/bridge/codec.h"
#include "gateway/http/websocket.h"
#include "google/protobuf/descriptor.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/metrics/metrics.h"
#include "services/platform/rpc/call_metrics.h"
#include "services/platform/rpc/channel.h"

namespace gridworks::gateway {

// Whom a socket speaks for.
class Credentials {
 public:
  using Callback = std::function<void(const absl::StatusOr<std::string>& authorization)>;

  virtual ~Credentials() = default;

  // Calls `done` with the value for an `authorization` header, which is empty for a stranger: at
  // once or later, but not after this object is destroyed. It replaces a `done` that still waits.
  virtual void Get(Callback done) = 0;
};

// Carries gRPC calls over websockets. It knows methods only by their descriptors, so a new RPC in
// an allowed service needs no code here.
class Bridge {
 public:
  enum class Identity { kNotNeeded, kNeeded };

  struct Method {
    const google::protobuf::MethodDescriptor& descriptor;
    rpc::Channel& channel;
    Identity identity;
  };

  Bridge(EventLoop& loop, Metrics& metrics);

  // Lets clients call every method of `service`.
  void Allow(const google::protobuf::ServiceDescriptor& service, rpc::Channel& channel,
             Identity identity);

  // Serves one socket.
  std::unique_ptr<http::WebSocketHandler> Open(http::WebSocket& socket, const Codec& codec,
                                               std::unique_ptr<Credentials> credentials);

 private:
  friend class Session;

  EventLoop& loop_;
  rpc::CallMetrics call_metrics_;
  prometheus::Gauge& open_sockets_;
  absl::node_hash_map<std::string, Method> methods_;
};

}  // namespace gridworks::gateway
