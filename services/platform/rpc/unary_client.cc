#include "services/platform/rpc/unary_client.h"

#include <algorithm>

namespace gridworks::rpc {

struct UnaryClient::Pending final : CallObserver {
  void OnMessage(absl::string_view bytes) override { response = std::string(bytes); }

  // Both are moved out first, since `done` destroys this object.
  void OnStatus(const absl::Status& status) override {
    std::exchange(done, nullptr)(status.ok() ? std::move(response) : status);
  }

  std::function<void(absl::StatusOr<std::string>)> done;
  absl::StatusOr<std::string> response = absl::InternalError("the service sent no response");
  std::unique_ptr<rpc::Call> call;
};

UnaryClient::UnaryClient(Channel& channel, std::string authorization)
    : channel_(channel), authorization_(std::move(authorization)) {}

UnaryClient::~UnaryClient() = default;

Task<absl::StatusOr<std::string>> UnaryClient::Exchange(const Context& context,
                                                        const google::protobuf::Message& request,
                                                        std::chrono::milliseconds timeout) {
  CO_RETURN_IF_ERROR(context.Check());
  const CallOptions options = {
      .method = &MethodTaking(*request.GetDescriptor()),
      .trace = context.trace,
      .authorization = authorization_,
      .timeout = std::min<Instant::duration>(timeout, context.deadline - Context::Clock::now()),
      .cancellation = context.cancellation};
  const auto pending = pending_.emplace(pending_.end());
  absl::StatusOr<std::string> response =
      co_await Await<absl::StatusOr<std::string>>([&](auto done) {
        pending->done = std::move(done);
        pending->call = channel_.Start(options, *pending);
        pending->call->Send(request.SerializeAsString());
        pending->call->HalfClose();
      });
  pending_.erase(pending);
  co_return response;
}

}  // namespace gridworks::rpc
