#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "services/platform/auth/token.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/rpc/messages.h"
#include "services/platform/rpc/stream.h"

namespace gridworks::rpc {

// What is known of a call before its first message.
struct CallContext {
  // Only for a service that asks for tokens.
  const auth::Caller& caller() const { return token.value(); }

  // The `x-request-id` that follows one request through the logs of every program.
  std::string request_id;
  std::optional<auth::Caller> token;
};

// Answers a unary call: once, on the loop, now or later. It is harmless if the client has left.
template <typename Response>
using Reply = std::function<void(absl::StatusOr<Response>)>;

// Who may call a service.
struct Access {
  static Access Anyone() { return {}; }
  static Access UsersAndGuests(KeyRing keys) { return {std::move(keys), true}; }
  static Access Users(KeyRing keys) { return {std::move(keys), false}; }

  std::optional<KeyRing> token_keys;
  bool guests = true;
};

// A program's methods, each known by its request type. Handlers run on the event loop, after the
// caller has been authenticated. They are handed bytes to parse, where a generated stub would
// parse for them, because a stub answers broken UTF-8 with a bare UNIMPLEMENTED.
class Router {
 public:
  // What a stream may have queued before its client counts as gone: thousands of messages.
  static constexpr size_t kDefaultMaxBacklog = size_t{1} << 20;

  struct Route {
    const google::protobuf::MethodDescriptor* method;
    std::function<std::unique_ptr<Handler>(const CallContext&, const std::shared_ptr<Responder>&)>
        open;
    size_t max_backlog_bytes = kDefaultMaxBacklog;
  };

  explicit Router(Access access) : access_(std::move(access)) {}

  // `method` either returns an error, or returns OK and sees to it that `reply` is called.
  template <typename Service, typename Request, typename Response>
  void Unary(Service* service,
             absl::Status (Service::*method)(const CallContext&, const Request&, Reply<Response>)) {
    AddOneRequest<Request>([=](const CallContext& context, const Request& request,
                               const std::shared_ptr<Responder>& responder) -> Started {
      RETURN_IF_ERROR((service->*method)(context, request, ReplyTo<Response>(responder)));
      return nullptr;
    });
  }

  // `method` returns an object that sends the responses, and lives as long as the call does.
  template <typename Service, typename Request>
  void ServerStream(Service* service, absl::StatusOr<std::unique_ptr<Handler>> (Service::*method)(
                                          const CallContext&, const Request&, Responder&)) {
    AddOneRequest<Request>([=](const CallContext& context, const Request& request,
                               const std::shared_ptr<Responder>& responder) {
      return (service->*method)(context, request, *responder);
    });
  }

  // `open` returns the handler that gets each request as it comes.
  template <typename Request>
  void BidiStream(std::function<std::unique_ptr<Handler>(Responder&)> open,
                  size_t max_backlog_bytes = kDefaultMaxBacklog) {
    routes_.push_back({&MethodTaking(*Request::descriptor()),
                       [open = std::move(open)](const CallContext& /*context*/,
                                                const std::shared_ptr<Responder>& responder) {
                         return open(*responder);
                       },
                       max_backlog_bytes});
  }

  // The caller that the value of an `authorization` header names, if the service asks for one.
  absl::StatusOr<std::optional<auth::Caller>> Authenticate(absl::string_view authorization,
                                                           absl::Time now) const;

  const std::vector<Route>& routes() const { return routes_; }

 private:
  using Started = absl::StatusOr<std::unique_ptr<Handler>>;
  using Start = std::function<Started(const CallContext&, absl::string_view request,
                                      const std::shared_ptr<Responder>&)>;
  class OneRequestHandler;

  template <typename Response>
  static Reply<Response> ReplyTo(std::weak_ptr<Responder> weak) {
    return [weak = std::move(weak)](const absl::StatusOr<Response>& response) {
      const std::shared_ptr<Responder> responder = weak.lock();
      if (responder == nullptr) return;
      if (response.ok()) responder->Send(*response);
      responder->Finish(response.status());
    };
  }

  template <typename Request, typename Function>
  void AddOneRequest(Function function) {
    Add(*Request::descriptor(),
        [function](const CallContext& context, absl::string_view bytes,
                   const std::shared_ptr<Responder>& responder) -> Started {
          Request request;
          RETURN_IF_ERROR(ParseRequest(bytes, request));
          return function(context, request, responder);
        });
  }

  void Add(const google::protobuf::Descriptor& request, Start start);

  Access access_;
  std::vector<Route> routes_;
};

}  // namespace gridworks::rpc
