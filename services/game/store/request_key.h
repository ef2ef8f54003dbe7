#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gridworks::game {

// What tells a retry from a new request, and both from an id that was used twice by mistake.
struct RequestKey {
  // OK if this request repeats the one that first had its id.
  absl::Status CheckRepeats(absl::string_view first_digest) const {
    if (digest == first_digest) return absl::OkStatus();
    return absl::AlreadyExistsError(
        "request_id was already used for a different request: choose a new one");
  }

  std::string id;
  // Of the request's content.
  std::string digest;
};

}  // namespace gridworks::game
