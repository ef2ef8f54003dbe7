#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/status.h>

#include <string>

#include "absl/status/status.h"

// What both the server and the client need in order to talk to the gRPC library.

namespace gridworks::rpc {

// Clients ping a quiet server this often, and servers their clients; either gives up on a peer
// that does not answer in time.
inline constexpr int kKeepaliveMs = 5'000;
inline constexpr int kKeepaliveTimeoutMs = 5'000;
// Newer releases of gRPC go by this argument instead, and wait a minute without it.
inline constexpr const char* kPingTimeoutArgument = "grpc.http2.ping_timeout_ms";

// Sets up gRPC and Protobuf, and sends what they have to say to our log. Call it before using
// either.
void PrepareLibraries();
void CaptureLibraryLogs();  // Part of that.

grpc::ByteBuffer ToBuffer(const std::string& bytes);
std::string FromBuffer(const grpc::ByteBuffer& buffer);

grpc::Status ToGrpc(const absl::Status& status);
absl::Status FromGrpc(const grpc::Status& status);

}  // namespace gridworks::rpc
