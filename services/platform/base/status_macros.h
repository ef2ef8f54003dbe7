#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the calling function if `expression`, an absl::Status, is an error.
#define RETURN_IF_ERROR(expression)                                     \
  do {                                                                  \
    if (absl::Status macro_status = (expression); !macro_status.ok()) { \
      return macro_status;                                              \
    }                                                                   \
  } while (false)

// Unwraps an absl::StatusOr, or returns its error:
//
//   ASSIGN_OR_RETURN(const Bias bias, Bias::Parse(request.bias()));
#define ASSIGN_OR_RETURN(target, ...) \
  GRIDWORKS_ASSIGN_OR_RETURN(GRIDWORKS_JOIN(macro_result_, __LINE__), target, __VA_ARGS__)

#define GRIDWORKS_ASSIGN_OR_RETURN(result, target, ...) \
  auto result = (__VA_ARGS__);                          \
  if (!result.ok()) return std::move(result).status();  \
  target = *std::move(result)

#define GRIDWORKS_JOIN(a, b) GRIDWORKS_JOIN_EXPANDED(a, b)
#define GRIDWORKS_JOIN_EXPANDED(a, b) a##b
