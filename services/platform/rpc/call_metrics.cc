#include "services/platform/rpc/call_metrics.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "services/platform/base/log.h"
#include "services/platform/base/random.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::rpc {

CallMetrics::CallMetrics(Metrics& metrics)
    : open_(metrics.Gauge("open_calls", "Calls in progress, streams included.")),
      calls_(metrics.Counters("rpc_calls_total", "Calls that have ended, by method and code.")),
      latency_(metrics.Histograms("rpc_seconds", "How long unary calls took, by method.")) {}

void CallMetrics::Ended(const google::protobuf::MethodDescriptor& method,
                        absl::string_view request_id, const absl::Status& status,
                        Instant::duration elapsed) {
  const std::string name = MethodName(method);
  const std::string code = absl::StatusCodeToString(status.code());
  open_.Decrement();
  calls_.Add({{"method", name}, {"code", code}}).Increment();
  if (!method.server_streaming()) {
    latency_.Add({{"method", name}}, Metrics::SecondsBuckets()).Observe(ToSeconds(elapsed));
  }
  const auto log = absl::IsInternal(status) ? LogError : LogInfo;
  log("call", {{"method", name},
               {"code", code},
               {"request_id", request_id},
               {"seconds", ToSeconds(std::chrono::round<std::chrono::microseconds>(elapsed))}});
}

std::string RequestId(absl::string_view offered) {
  constexpr size_t kMaxLength = 64;
  const bool fit = !offered.empty() && offered.size() <= kMaxLength &&
                   std::ranges::all_of(offered, absl::ascii_isgraph);
  return fit ? std::string(offered) : RandomHex(7);
}

}  // namespace gridworks::rpc
