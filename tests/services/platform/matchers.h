#pragma once

#include <gmock/gmock.h>

#include <string>

#include "absl/status/status.h"
#include "absl/strings/match.h"

namespace gridworks {

// Matches an absl::Status with `code` whose message contains `text`.
MATCHER_P2(IsError, code, text, "") {
  return arg.code() == code && absl::StrContains(arg.message(), text);
}

inline auto IsInvalid(const std::string& text) {
  return IsError(absl::StatusCode::kInvalidArgument, text);
}

}  // namespace gridworks
