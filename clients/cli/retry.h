#pragma once

#include "absl/functional/function_ref.h"
#include "absl/time/clock.h"

namespace gridworks::cli {

// Calls `attempt` until it returns true. Returns false if it has not within `patience`.
inline bool RetryFor(absl::Duration patience, absl::FunctionRef<bool()> attempt) {
  for (const absl::Time deadline = absl::Now() + patience; !attempt();) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(50));
  }
  return true;
}

}  // namespace gridworks::cli
