#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the calling function if the argument, an absl::Status, is an error.
#define RETURN_IF_ERROR(...) GRIDWORKS_IF_ERROR(return, __VA_ARGS__)

// Unwraps an absl::StatusOr, or returns its error:
//
//   ASSIGN_OR_RETURN(const Bias bias, Bias::Parse(request.bias()));
#define ASSIGN_OR_RETURN(...) GRIDWORKS_ASSIGN_OR(return, GRIDWORKS_UNIQUE(__LINE__), __VA_ARGS__)

// The same two, for a coroutine.
#define CO_RETURN_IF_ERROR(...) GRIDWORKS_IF_ERROR(co_return, __VA_ARGS__)
#define CO_ASSIGN_OR_RETURN(...) \
  GRIDWORKS_ASSIGN_OR(co_return, GRIDWORKS_UNIQUE(__LINE__), __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `leave` is a keyword, and `target` a declaration.
#define GRIDWORKS_IF_ERROR(leave, ...)          \
  do {                                          \
    absl::Status macro_status = (__VA_ARGS__);  \
    if (!macro_status.ok()) leave macro_status; \
  } while (false)

#define GRIDWORKS_ASSIGN_OR(leave, result, target, ...) \
  auto result = (__VA_ARGS__);                          \
  if (!result.ok()) leave std::move(result).status();   \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define GRIDWORKS_UNIQUE(line) GRIDWORKS_JOIN(macro_result_, line)
#define GRIDWORKS_JOIN(a, b) a##b
