#include "services/platform/grpc/serve.h"

#include <grpc/grpc.h>
#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <deque>
#include <map>
#include <thread>

#include "services/platform/base/log.h"
#include "services/platform/base/program.h"
#include "services/platform/base/web_address.h"
#include "services/platform/grpc/library.h"
#include "services/platform/grpc/server_call.h"
#include "services/platform/grpc/tls.h"
#include "services/platform/loop/server_options.h"

namespace gridworks::rpc {
namespace {

// The largest request is a batch of the relay, which the gateway keeps far smaller.
constexpr int kMaxRequestBytes = 1 << 20;

// For gRPC's buffers, which have no bound otherwise.
constexpr size_t kMemoryQuota = size_t{512} << 20;

// Clients look for new replicas only when a connection closes. Open streams are left to run on.
constexpr int kMaxConnectionAgeMs = 60'000;

// Longer than a database job may take, so that unary calls finish.
constexpr std::chrono::seconds kShutdownGrace{8};
constexpr std::chrono::seconds kStreamGrace{1};

constexpr std::chrono::milliseconds kPollPeriod{20};

// One of the router's services, registered in the way that a generated class registers itself.
class RoutedService final : public grpc::Service {
 public:
  void Add(ServerState& state, const Router::Route& route) {
    using grpc::internal::CallbackBidiHandler;
    using grpc::internal::RpcMethod;
    const std::string& path = paths_.emplace_back("/" + MethodName(*route.method));
    AddMethod(
        new grpc::internal::RpcServiceMethod(path.c_str(), RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodRawCallback(static_cast<int>(paths_.size()) - 1,
                          new CallbackBidiHandler<grpc::ByteBuffer, grpc::ByteBuffer>(
                              [&state, &route](grpc::CallbackServerContext* context) {
                                return ServerCall::Accept(state, route, *context);
                              }));
  }

 private:
  std::deque<std::string> paths_;
};

using Services = std::map<std::string, RoutedService>;

std::shared_ptr<grpc::ServerCredentials> Credentials(const std::optional<Tls>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({.private_key = tls->key, .cert_chain = tls->certificate});
  return grpc::SslServerCredentials(options);
}

std::unique_ptr<grpc::Server> Start(const ServerOptions& options, const std::optional<Tls>& tls,
                                    Services& services) {
  PrepareLibraries();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // The built-in health service brings no descriptors, and grpcurl cannot call it without them.
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();

  grpc::ServerBuilder builder;
  builder.AddListeningPort(JoinHostPort(options.host, options.port), Credentials(tls));
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kMemoryQuota).SetMaxThreads(64));
  // Or a second copy of the program would share a busy port without a word.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, kMaxConnectionAgeMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 6 * kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 4 * kKeepaliveTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  for (auto& [name, service] : services) builder.RegisterService(&service);
  return builder.BuildAndStart();
}

}  // namespace

absl::Status Serve(const Settings& settings, int default_port, MainLoop& loop, Metrics& metrics,
                   const Router& router, std::function<bool()> has_started) {
  ASSIGN_OR_RETURN(const auto options, ServerOptions::FromSettings(settings, default_port));
  ASSIGN_OR_RETURN(const std::optional<Tls> tls, Tls::FromSettings(settings));

  ServerState state{.loop = loop, .router = router, .metrics = CallMetrics(metrics)};
  Services services;
  for (const Router::Route& route : router.routes()) {
    services[std::string(route.method->service()->full_name())].Add(state, route);
  }
  const std::unique_ptr<grpc::Server> server = Start(options, tls, services);
  if (server == nullptr) return CannotListen(options.host, options.port, "PORT");

  grpc::HealthCheckServiceInterface& health = *server->GetHealthCheckService();
  Timer report_health(loop, [&] {
    const bool started = has_started();
    health.SetServingStatus("", started);
    for (const auto& [name, service] : services) health.SetServingStatus(name, started);
    if (!started) report_health.SetAfter(kPollPeriod);
  });
  health.SetServingStatus("", has_started());
  health.SetServingStatus("liveness", true);
  report_health.SetAfter({});

  // Shutdown() would answer CANCELLED to the calls that are on their way, which tells a client not
  // to try again. So it comes last, once the calls in hand are over and the connections are closed.
  std::jthread stopper;
  Instant drain_time;
  Timer stop(loop, [&] {
    if (!std::exchange(state.draining, true)) {
      drain_time = loop.Now();
      for (const auto& [key, call] : state.calls) call->Drain();
    }
    // A stream's status may be stuck behind a client that does not read.
    const Instant::duration waited = loop.Now() - drain_time;
    const auto in_hand = [&](const auto& entry) {
      const ServerCall& call = *entry.second;
      return call.was_started() && waited < (call.is_stream() ? kStreamGrace : kShutdownGrace);
    };
    if (std::ranges::any_of(state.calls, in_hand)) {
      return stop.SetAfter(kPollPeriod);
    }
    // It blocks until gRPC is done with every call, and they need the loop in order to end.
    stopper = std::jthread([&] {
      grpc_server_cancel_all_calls(server->c_server());
      server->Shutdown(std::chrono::system_clock::now());
      loop.Post([&] { loop.Stop(); });
    });
  });

  absl::Status status = metrics.Serve(options.host, options.metrics_port);
  if (status.ok()) {
    LogInfo("listening",
            {{"address", JoinHostPort(options.host, options.port)}, {"version", Version()}});
  } else {
    stop.SetAfter({});
  }
  loop.Run([&] {
    LogInfo("draining");
    health.Shutdown();
    if (!state.draining) stop.SetAfter(options.drain_delay);
  });
  return status;
}

}  // namespace gridworks::rpc
