#pragma once

#include "absl/status/status.h"
#include "clients/cli/installation.h"

namespace gridworks::cli {

struct UpOptions {
  bool development = false;  // The default of GRIDWORKS_ENV.
  bool show_logs = false;
};

// `gridworks up`: runs everything until SIGINT or SIGTERM. Nothing is running when it returns.
absl::Status Up(const Installation& installation, UpOptions options);

}  // namespace gridworks::cli
