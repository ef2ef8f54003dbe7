#include "services/platform/metrics/metrics.h"

#include <exception>

#include "absl/strings/str_cat.h"
#include "prometheus/exposer.h"
#include "prometheus/registry.h"
#include "services/platform/base/log.h"
#include "services/platform/base/server_options.h"
#include "services/platform/base/web_address.h"

namespace gridworks {
namespace {

std::string FullName(absl::string_view name) { return absl::StrCat("gridworks_", name); }

// The log keeps its own count, which this reads when the metrics are asked for.
struct LogMetrics final : prometheus::Collectable {
  std::vector<prometheus::MetricFamily> Collect() const override {
    prometheus::ClientMetric dropped;
    dropped.counter.value = static_cast<double>(DroppedLogLines());
    return {{.name = FullName("log_lines_dropped_total"),
             .help = "Log lines that nobody read in time.",
             .type = prometheus::MetricType::Counter,
             .metric = {dropped}}};
  }
};

}  // namespace

Metrics::Metrics() : registry_(std::make_shared<prometheus::Registry>()) {}

Metrics::~Metrics() = default;

absl::Status Metrics::Serve(absl::string_view host, int port) {
  try {
    exposer_ = std::make_unique<prometheus::Exposer>(JoinHostPort(host, port), /*num_threads=*/1);
  } catch (const std::exception&) {
    return CannotListen(host, port, "METRICS_PORT");
  }
  static const auto log_metrics = std::make_shared<LogMetrics>();
  exposer_->RegisterCollectable(log_metrics);
  exposer_->RegisterCollectable(registry_);
  return absl::OkStatus();
}

prometheus::Gauge& Metrics::Gauge(absl::string_view name, const std::string& help) {
  return prometheus::BuildGauge().Name(FullName(name)).Help(help).Register(*registry_).Add({});
}

prometheus::Family<prometheus::Counter>& Metrics::Counters(absl::string_view name,
                                                           const std::string& help) {
  return prometheus::BuildCounter().Name(FullName(name)).Help(help).Register(*registry_);
}

prometheus::Family<prometheus::Histogram>& Metrics::Histograms(absl::string_view name,
                                                               const std::string& help) {
  return prometheus::BuildHistogram().Name(FullName(name)).Help(help).Register(*registry_);
}

prometheus::Histogram::BucketBoundaries Metrics::SecondsBuckets() {
  return {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10};
}

}  // namespace gridworks
