#include "services/platform/rpc/channel.h"

namespace gridworks::rpc {

class UnaryClient::Pending final : public CallObserver {
 public:
  void OnMessage(absl::string_view bytes) override { response = std::string(bytes); }

  void OnStatus(const absl::Status& status) override {
    if (!status.ok()) response = status;
    done(std::move(response));
    list->erase(position);
  }

  std::list<Pending>* list = nullptr;
  std::list<Pending>::iterator position;
  Done done;
  absl::StatusOr<std::string> response = absl::InternalError("the service sent no response");
  std::unique_ptr<Call> call;
};

UnaryClient::UnaryClient(Channel& channel) : channel_(channel) {}

UnaryClient::~UnaryClient() = default;

void UnaryClient::Start(const google::protobuf::Message& request, CallOptions options, Done done) {
  options.method = &MethodTaking(*request.GetDescriptor());
  Pending& pending = pending_.emplace_front();
  pending.list = &pending_;
  pending.position = pending_.begin();
  pending.done = std::move(done);
  pending.call = channel_.Start(options, pending);
  pending.call->Send(request.SerializeAsString());
  pending.call->HalfClose();
}

}  // namespace gridworks::rpc
