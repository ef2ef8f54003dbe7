#include "gateway/bridge/bridge.h"

#include <utility>

#include "gateway/bridge/session.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::gateway {

Bridge::Bridge(EventLoop& loop, Metrics& metrics)
    : loop_(loop),
      call_metrics_(metrics),
      open_sockets_(metrics.Gauge("open_sockets", "Open websockets.")) {}

void Bridge::Allow(const google::protobuf::ServiceDescriptor& service, rpc::Channel& channel,
                   Identity identity) {
  for (int i = 0; i < service.method_count(); ++i) {
    const google::protobuf::MethodDescriptor& method = *service.method(i);
    methods_.emplace(rpc::MethodName(method), Method{method, channel, identity});
  }
}

std::unique_ptr<http::WebSocketHandler> Bridge::Open(http::WebSocket& socket, const Codec& codec,
                                                     std::unique_ptr<Credentials> credentials) {
  return std::make_unique<Session>(*this, socket, codec, std::move(credentials));
}

}  // namespace gridworks::gateway
