#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// The two halves of a call as a service sees it. Neither mentions gRPC, so the same handler can
// stand behind a gRPC stream, the grid relay or a test. Both are for the loop's thread only.

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

namespace gridworks::rpc {

// Where a call's responses go. It outlives the call's handler. After Finish() it ignores the rest.
class Responder {
 public:
  virtual ~Responder() = default;

  // Queues a message that must arrive. A client that falls too far behind loses the whole call.
  virtual void Send(const google::protobuf::MessageLite& message) = 0;

  // Queues a message that makes the one before it, if that is still queued, not worth sending.
  virtual void SendLatest(const google::protobuf::MessageLite& message) = 0;

  // Ends the call after what is queued. The handler is destroyed later, never from inside this.
  virtual void Finish(absl::Status status) = 0;
};

// Serves one call, and is destroyed when the call is over, for whatever reason.
class Handler {
 public:
  virtual ~Handler() = default;

  virtual void OnRequest(absl::string_view /*bytes*/) {}
  virtual void OnHalfClose() {}
};

}  // namespace gridworks::rpc
