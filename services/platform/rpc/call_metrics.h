#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/loop/metrics.h"

namespace gridworks::rpc {

// Counts, times and logs calls, alike in the gateway and in the services.
class CallMetrics {
 public:
  explicit CallMetrics(Metrics& metrics);

  void Opened() { open_.Increment(); }
  void Ended(const google::protobuf::MethodDescriptor& method, absl::string_view request_id,
             const absl::Status& status, Instant::duration elapsed);

 private:
  prometheus::Gauge& open_;
  prometheus::Family<prometheus::Counter>& calls_;
  prometheus::Family<prometheus::Histogram>& latency_;
};

// `offered` if it is fit to be logged and passed on, and otherwise a new id.
std::string RequestId(absl::string_view offered);

inline constexpr const char* kRequestIdHeader = "x-request-id";

}  // namespace gridworks::rpc
