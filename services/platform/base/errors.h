#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// What a program can act on, where an error's message is for a person. It rides in the status, and
// reaches the client as google.rpc details.

namespace gridworks {

// `reason` is in UPPER_SNAKE_CASE. It is part of the API, so it never changes.
absl::Status WithReason(absl::Status error, absl::string_view reason);

// Blames a field of the request, by its path in the .proto file's names, as in "fire.cell".
absl::Status WithField(absl::Status error, absl::string_view field);

// Says that the same request may succeed after `delay`.
absl::Status WithRetryDelay(absl::Status error, std::chrono::milliseconds delay);

// These two are empty if the error has none.
std::string ReasonOf(const absl::Status& error);
std::string FieldOf(const absl::Status& error);
std::optional<std::chrono::milliseconds> RetryDelayOf(const absl::Status& error);

// INVALID_ARGUMENT for the reason BAD_FIELD. The first reads "<field>: <complaint>".
absl::Status BadField(absl::string_view field, absl::string_view complaint);
absl::Status BadFieldSaying(absl::string_view field, absl::string_view message);

// FAILED_PRECONDITION: the request is sound, but not as things stand.
absl::Status NotNow(absl::string_view reason, absl::string_view message);

// UNAVAILABLE, and worth another try in a second.
absl::Status TryAgain(absl::string_view reason, absl::string_view message);

// RESOURCE_EXHAUSTED by a limit that passes, for the reason RATE_LIMITED.
absl::Status TooMany(absl::string_view message, std::chrono::milliseconds delay);

}  // namespace gridworks
