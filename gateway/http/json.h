#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/string_view.h"
#include "gateway/http/message.h"
#include "services/platform/base/errors.h"

namespace gridworks::http {

// Broken UTF-8 becomes U+FFFD.
inline std::string ToText(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

inline Response JsonResponse(int status, const nlohmann::json& body) {
  return Response::Content(status, "application/json", ToText(body));
}

inline Response JsonError(int status, absl::string_view sentence) {
  return JsonResponse(status, {{"error", std::string(sentence)}});
}

// With headers for the error's reason and its retry delay.
inline Response JsonError(int status, const absl::Status& error) {
  Response response = JsonError(status, error.message()).AddRetryAfter(error);
  if (std::string reason = ReasonOf(error); !reason.empty()) {
    response.Add("Gridworks-Reason", std::move(reason));
  }
  return response;
}

}  // namespace gridworks::http
