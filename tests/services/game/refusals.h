#pragma once

#include <string>

#include "absl/status/status.h"
#include "gmock/gmock.h"

namespace gridworks::game {

inline constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

// Matches an absl::Status that has `code`, and `words` in its message.
MATCHER_P2(IsRefusal, code, words, "") {
  return arg.code() == code && std::string(arg.message()).find(words) != std::string::npos;
}

}  // namespace gridworks::game
