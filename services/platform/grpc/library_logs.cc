#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>

#include <string>

#include "services/platform/base/log.h"
#include "services/platform/grpc/library.h"

// Protobuf since 22 and gRPC since 1.65 log through Abseil. Before, each had a hook of its own.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/match.h"
#else
#include <google/protobuf/stubs/logging.h>
#endif

namespace gridworks::rpc {
namespace {

void LogForGrpc(bool is_error, const std::string& message) {
  (is_error ? LogWarning : LogDebug)("grpc", {{"detail", message}});
}

// Protobuf logs each message that a client malforms, which the client is told of anyway.
void LogForProtobuf(bool is_fatal, const std::string& message) {
  (is_fatal ? LogError : LogDebug)("protobuf", {{"detail", message}});
}

}  // namespace

void CaptureLibraryLogs() {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      const std::string message(entry.text_message());
      if (absl::StrContains(entry.source_filename(), "google/protobuf")) {
        LogForProtobuf(entry.log_severity() == absl::LogSeverity::kFatal, message);
      } else {
        LogForGrpc(entry.log_severity() >= absl::LogSeverity::kError, message);
      }
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  // Never freed, as gRPC's threads can outlive main().
  absl::AddLogSink(new Sink);
#else
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel level, const char* /*file*/,
                                     int /*line*/, const std::string& message) {
    LogForProtobuf(level == google::protobuf::LOGLEVEL_FATAL, message);
  });
#endif
#ifdef GRIDWORKS_GRPC_HAS_LOG_HOOK
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogForGrpc(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->message);
  });
#endif
}

}  // namespace gridworks::rpc
