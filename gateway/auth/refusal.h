#pragma once

#include "gateway/http/json.h"

namespace gridworks::gateway {

// The answer of a JSON route that has failed.
inline http::Response Refusal(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:
      return http::JsonError(400, error);
    case absl::StatusCode::kUnauthenticated:
      return http::JsonError(401, error).Add("WWW-Authenticate", "Bearer");
    case absl::StatusCode::kNotFound:
      return http::JsonError(404, error);
    case absl::StatusCode::kResourceExhausted:
      return http::JsonError(429, error);
    default:
      return http::JsonError(503, error);
  }
}

}  // namespace gridworks::gateway
