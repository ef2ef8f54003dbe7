#include "services/platform/grpc/connect.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <condition_variable>
#include <mutex>
#include <utility>

#include "absl/strings/match.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/grpc/client_call.h"
#include "services/platform/grpc/library.h"
#include "services/platform/grpc/tls.h"

namespace gridworks::rpc {
namespace {

// A full page of payments with the longest names, and room to spare.
constexpr int kMaxResponseBytes = 16 << 20;

// The owner's grip on a ClientCall, which gRPC may go on using after the owner has let go.
class GrpcCall final : public Call {
 public:
  explicit GrpcCall(std::shared_ptr<ClientCall> call) : call_(std::move(call)) {}
  ~GrpcCall() override { call_->Detach(); }

  void Send(std::string bytes) override { call_->Send(std::move(bytes)); }
  void HalfClose() override { call_->HalfClose(); }

 private:
  std::shared_ptr<ClientCall> call_;
};

class GrpcChannel final : public Channel {
 public:
  GrpcChannel(EventLoop& loop, const std::shared_ptr<grpc::Channel>& channel)
      : loop_(loop), stub_(channel) {
    channel->GetState(/*try_to_connect=*/true);
  }

  // Waits for gRPC to finish with the cancelled calls, which would otherwise post to a dead loop.
  ~GrpcChannel() override {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return calls_ == 0; });
  }

  std::unique_ptr<Call> Start(const CallOptions& options, CallObserver& observer) override {
    Count(+1);
    auto call = std::make_shared<ClientCall>(loop_, observer, [this] { Count(-1); });
    call->Start(stub_, options);
    return std::make_unique<GrpcCall>(std::move(call));
  }

 private:
  void Count(int change) {
    const std::scoped_lock lock(mutex_);
    calls_ += change;
    if (calls_ == 0) idle_.notify_all();
  }

  EventLoop& loop_;
  grpc::GenericStub stub_;
  std::mutex mutex_;
  std::condition_variable idle_;
  int calls_ = 0;
};

grpc::ChannelArguments Arguments() {
  grpc::ChannelArguments arguments;
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  // By default the pause between attempts grows to two minutes, and that between DNS queries is
  // half a minute. A service that is back should be in use within a second or two.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // An http_proxy in the environment is meant for the outside world.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return arguments;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Channel>> Connect(EventLoop& loop, const Settings& settings,
                                                 absl::string_view name,
                                                 absl::string_view default_target) {
  const std::string target = settings.Text(name, default_target);
  if (!absl::StrContains(target, ':') || absl::StrContains(target, ' ') ||
      target.starts_with("http://") || target.starts_with("https://")) {
    return BadSetting(name, "must be a gRPC target such as host:8081 or dns:///host:8081");
  }
  ASSIGN_OR_RETURN(const std::optional<Tls> tls, Tls::FromSettings(settings));
  PrepareLibraries();
  const auto credentials = tls ? grpc::SslCredentials({.pem_root_certs = tls->authority})
                               : grpc::InsecureChannelCredentials();
  return std::make_unique<GrpcChannel>(loop,
                                       grpc::CreateCustomChannel(target, credentials, Arguments()));
}

}  // namespace gridworks::rpc
