#pragma once

#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// The two halves of a call as a service sees it. Neither mentions gRPC, so the same handler can
// stand behind a gRPC stream, the grid relay or a test. Both are for the loop's thread only.

namespace gridworks::rpc {

// Where a call's responses go. It outlives the call's handler. After Finish() it ignores the rest.
class Responder {
 public:
  virtual ~Responder() = default;

  // Queues a message that must arrive. A client that falls too far behind loses the whole call.
  virtual void Send(std::string message) = 0;

  // Queues a message that makes the one before it, if that is still queued, not worth sending.
  virtual void SendLatest(std::string message) = 0;

  // Ends the call after what is queued. The handler is destroyed later, never from inside this.
  virtual void Finish(absl::Status status) = 0;
};

// A response in its wire form. To send one to many, make this once.
template <typename Response>
struct Encoded {
  Encoded(const Response& response) : bytes(response.SerializeAsString()) {}

  std::string bytes;
};

// A Responder that takes only its method's type of response.
template <typename Response>
class Writer {
 public:
  explicit Writer(Responder& responder) : responder_(&responder) {}

  void Send(Encoded<Response> response) const { responder_->Send(std::move(response.bytes)); }
  void SendLatest(Encoded<Response> response) const {
    responder_->SendLatest(std::move(response.bytes));
  }
  void Finish(absl::Status status) const { responder_->Finish(std::move(status)); }

 private:
  Responder* responder_;
};

// Serves one call, and is destroyed when the call is over, for whatever reason.
class Handler {
 public:
  virtual ~Handler() = default;

  virtual void OnRequest(absl::string_view /*bytes*/) {}
  virtual void OnHalfClose() {}

  // What the call may have queued before its client counts as gone: thousands of messages.
  virtual size_t max_backlog_bytes() const { return size_t{1} << 20; }
};

// What the method of a server stream returns.
using Stream = absl::StatusOr<std::unique_ptr<Handler>>;

}  // namespace gridworks::rpc
