#include "gateway/bridge/bridge.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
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
    methods_.emplace(rpc::MethodName(method),
                     Method{method, channel, identity,
                            rpc::OnlyReads(method) ? Expense::kCall : Expense::kWrite});
  }
}

void Bridge::SetExpense(const google::protobuf::MethodDescriptor& method, Expense expense) {
  methods_.at(rpc::MethodName(method)).expense = expense;
}

void Bridge::AskIdentityIf(const google::protobuf::MethodDescriptor& method,
                           bool (*test)(const std::string& request)) {
  methods_.at(rpc::MethodName(method)).needs_identity_for = test;
}

absl::StatusOr<const Bridge::Method*> Bridge::Find(absl::string_view name) const {
  const auto found = methods_.find(absl::StripPrefix(name, "/"));
  if (found != methods_.end()) return &found->second;
  return absl::UnimplementedError(
      absl::StrCat("unknown method \"", absl::CEscape(name.substr(0, 100)),
                   "\"; write it as in gridworks.grid.v1.GridService/StreamGrids"));
}

std::unique_ptr<http::WebSocketHandler> Bridge::Open(http::WebSocket& socket, const Codec& codec,
                                                     std::shared_ptr<Credentials> credentials) {
  return std::make_unique<Session>(*this, socket, codec, std::move(credentials));
}

absl::Status Stopping() {
  return TryAgain("SERVICE_UNAVAILABLE", "the gateway is stopping; reconnect");
}

}  // namespace gridworks::gateway
