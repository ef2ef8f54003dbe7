#pragma once

#include "absl/status/status.h"
#include "services/platform/base/settings.h"

namespace gridworks::launcher {

// `gridworks up`: runs everything until SIGINT or SIGTERM. Nothing is running when it returns.
// `development` makes that the default of GRIDWORKS_ENV.
absl::Status Up(const Settings& settings, bool development);

}  // namespace gridworks::launcher
