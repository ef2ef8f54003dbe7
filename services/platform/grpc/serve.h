#pragma once

#include "absl/status/status.h"
#include "services/platform/base/settings.h"
#include "services/platform/loop/main_loop.h"
#include "services/platform/loop/metrics.h"
#include "services/platform/rpc/router.h"

namespace gridworks::rpc {

// Serves `router` over gRPC, with reflection, health and metrics, and runs the loop.
//
// SIGTERM or SIGINT drains: health turns to NOT_SERVING; after DRAIN_DELAY, streams end with
// UNAVAILABLE so that their clients move; unary calls finish; and this returns.
absl::Status Serve(const Settings& settings, int default_port, MainLoop& loop, Metrics& metrics,
                   const Router& router);

}  // namespace gridworks::rpc
