#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/string_view.h"

// An error's message is for the client. What lay behind it, which may name hosts and tables, rides
// along as its cause: that reaches the log, and never leaves the program.

namespace gridworks {

inline constexpr absl::string_view kCausePayload = "gridworks/cause";

inline absl::Status WithCause(absl::Status error, absl::string_view cause) {
  error.SetPayload(kCausePayload, absl::Cord(cause));
  return error;
}

inline bool HasCause(const absl::Status& error) {
  return error.GetPayload(kCausePayload).has_value();
}

// The cause, or the message of an error that has none.
inline std::string CauseOf(const absl::Status& error) {
  return std::string(error.GetPayload(kCausePayload).value_or(absl::Cord(error.message())));
}

}  // namespace gridworks
