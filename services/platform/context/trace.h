#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace gridworks {

// What ties one request's log lines together across programs: a W3C Trace Context. Gridworks
// records no spans, so it passes a `traceparent` on as it came.
struct Trace {
  static constexpr const char* kHeader = "traceparent";
  static constexpr const char* kAliasHeader = "x-request-id";

  // From the two headers. What is absent or malformed is made anew.
  static Trace From(absl::string_view traceparent, absl::string_view alias = "");

  // 32 hex digits; empty for work that no request asked for.
  absl::string_view id() const {
    return traceparent.empty() ? "" : absl::string_view(traceparent).substr(3, 32);
  }

  std::string traceparent;
  // The caller's own name for the request, or else the id. Logs show it as `request_id`.
  std::string alias;
};

}  // namespace gridworks
