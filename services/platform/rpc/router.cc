#include "services/platform/rpc/router.h"

namespace gridworks::rpc {

// Waits for the single request of a unary or server-streaming call.
class Router::OneRequestHandler final : public Handler {
 public:
  OneRequestHandler(Start start, CallContext context, const std::shared_ptr<Responder>& responder)
      : start_(std::move(start)), context_(std::move(context)), responder_(responder) {}

  void OnRequest(absl::string_view bytes) override {
    if (start_ == nullptr) return;
    const std::shared_ptr<Responder> responder(responder_);
    Started started = std::exchange(start_, nullptr)(context_, bytes, responder);
    if (!started.ok()) return responder->Finish(started.status());
    stream_ = *std::move(started);
  }

  void OnHalfClose() override {
    if (start_ == nullptr) return;
    responder_.lock()->Finish(absl::InvalidArgumentError("the call ended without its request"));
  }

 private:
  Start start_;  // Null once the request has come.
  CallContext context_;
  std::weak_ptr<Responder> responder_;  // Which owns this.
  std::unique_ptr<Handler> stream_;
};

void Router::Add(const google::protobuf::Descriptor& request, Start start) {
  routes_.push_back({&MethodTaking(request),
                     [start = std::move(start)](const CallContext& context,
                                                const std::shared_ptr<Responder>& responder) {
                       return std::make_unique<OneRequestHandler>(start, context, responder);
                     }});
}

absl::StatusOr<std::optional<auth::Caller>> Router::Authenticate(absl::string_view authorization,
                                                                 absl::Time now) const {
  if (!access_.token_keys) return std::nullopt;
  ASSIGN_OR_RETURN(auth::Caller caller,
                   auth::VerifyBearer(*access_.token_keys, authorization, now));
  if (caller.owner.is_guest() && !access_.guests) {
    return absl::UnauthenticatedError("authorization: a guest cannot do this; sign in first");
  }
  return caller;
}

}  // namespace gridworks::rpc
