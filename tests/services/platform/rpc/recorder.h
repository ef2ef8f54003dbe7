#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "services/platform/rpc/stream.h"

namespace gridworks::rpc {

// Keeps what a stream's handler sends.
template <typename Response>
struct Recorder final : Responder {
  void Send(std::string message) override { sent.emplace_back().ParseFromString(message); }
  void SendLatest(std::string message) override { Send(std::move(message)); }
  void Finish(absl::Status outcome) override { status = std::move(outcome); }

  Writer<Response> writer() { return Writer<Response>(*this); }

  std::vector<Response> sent;
  std::optional<absl::Status> status;
};

}  // namespace gridworks::rpc
