#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gateway/http/message.h"
#include "google/protobuf/descriptor.h"

// The Connect protocol (https://connectrpc.com/docs/protocol), without any I/O.

namespace gridworks::gateway {

// For all of a call's requests, before and after decompression.
inline constexpr size_t kMaxConnectRequest = http::kMaxWebSocketMessage;

struct ConnectCall {
  // As Protobuf's bytes. There is exactly one, unless the method takes a stream.
  std::vector<std::string> requests;
  std::optional<std::chrono::milliseconds> timeout;
};

// The forms in which one HTTP request calls a method, and wants to be answered.
class ConnectDialect {
 public:
  // Nothing if the request's HTTP method or content type does not suit `method`.
  static std::optional<ConnectDialect> Of(const http::Request& request,
                                          const google::protobuf::MethodDescriptor& method);
  // The 405 or 415 for such a request.
  static http::Response Mismatch(const http::Request& request,
                                 const google::protobuf::MethodDescriptor& method);

  absl::StatusOr<ConnectCall> Read(const http::Request& request) const;

  // The whole response to a call that has failed, or to a unary one with these Protobuf `bytes`.
  http::Response Failure(const absl::Status& error) const;
  http::Response Success(absl::string_view bytes) const;

  // The parts of a stream's response.
  http::Response StreamHead() const;
  absl::StatusOr<std::string> StreamMessage(absl::string_view bytes) const;
  static std::string EndOfStream(const absl::Status& status);

 private:
  ConnectDialect(const google::protobuf::MethodDescriptor& method, bool json, bool gzip)
      : method_(&method), json_(json), gzip_(gzip) {}

  absl::StatusOr<std::vector<std::string>> ReadMessages(const http::Request& request) const;
  absl::StatusOr<std::string> Decode(std::string message) const;
  absl::StatusOr<std::string> Encode(absl::string_view bytes) const;
  bool IsWorthCompressing(absl::string_view message) const;

  const google::protobuf::MethodDescriptor* method_;
  bool json_;
  // Whether the client takes it.
  bool gzip_;
};

// An error in the form of a unary call's.
http::Response ConnectError(const absl::Status& error);

absl::Status RequestTooLarge();

}  // namespace gridworks::gateway
