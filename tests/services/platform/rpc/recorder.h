#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "services/platform/rpc/stream.h"

namespace gridworks::rpc {

// Keeps what a stream's handler sends.
template <typename Response>
struct Recorder final : Responder {
  void Send(const google::protobuf::MessageLite& message) override {
    sent.push_back(dynamic_cast<const Response&>(message));
  }
  void SendLatest(const google::protobuf::MessageLite& message) override { Send(message); }
  void Finish(absl::Status outcome) override { status = std::move(outcome); }

  Writer<Response> writer() { return Writer<Response>(*this); }

  std::vector<Response> sent;
  std::optional<absl::Status> status;
};

}  // namespace gridworks::rpc
