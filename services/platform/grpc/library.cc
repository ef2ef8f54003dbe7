#include "services/platform/grpc/library.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include <mutex>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "services/platform/base/log.h"

namespace gridworks::rpc {

void PrepareLibraries() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Debian builds Abseil with this debugging aid on, and gRPC pays for it at every lock.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    gpr_set_log_function([](gpr_log_func_args* entry) {
      const auto log = entry->severity == GPR_LOG_SEVERITY_ERROR ? LogWarning : LogDebug;
      log("grpc", {{"detail", entry->message}});
    });
    // Protobuf logs each message that a client malforms, which the client is told of anyway.
    google::protobuf::SetLogHandler([](google::protobuf::LogLevel level, const char* /*file*/,
                                       int /*line*/, const std::string& message) {
      const auto log = level == google::protobuf::LOGLEVEL_FATAL ? LogError : LogDebug;
      log("protobuf", {{"detail", message}});
    });
  });
}

grpc::ByteBuffer ToBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string FromBuffer(const grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  std::string bytes;
  if (!buffer.Dump(&slices).ok()) return bytes;
  bytes.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) {
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
  return bytes;
}

// The two libraries number their codes alike.
grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace gridworks::rpc
