#include "services/platform/base/errors.h"

#include <cstdint>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace gridworks {
namespace {

constexpr absl::string_view kReason = "gridworks/reason";
constexpr absl::string_view kField = "gridworks/field";
constexpr absl::string_view kRetryDelay = "gridworks/retry-delay";

absl::Status With(absl::Status error, absl::string_view name, absl::string_view value) {
  error.SetPayload(name, absl::Cord(value));
  return error;
}

std::string Read(const absl::Status& error, absl::string_view name) {
  return std::string(error.GetPayload(name).value_or(absl::Cord()));
}

}  // namespace

absl::Status WithReason(absl::Status error, absl::string_view reason) {
  return With(std::move(error), kReason, reason);
}

absl::Status WithField(absl::Status error, absl::string_view field) {
  return With(std::move(error), kField, field);
}

absl::Status WithRetryDelay(absl::Status error, std::chrono::milliseconds delay) {
  return With(std::move(error), kRetryDelay, absl::StrCat(delay.count()));
}

std::string ReasonOf(const absl::Status& error) { return Read(error, kReason); }

std::string FieldOf(const absl::Status& error) { return Read(error, kField); }

std::optional<std::chrono::milliseconds> RetryDelayOf(const absl::Status& error) {
  int64_t count = 0;
  if (!absl::SimpleAtoi(Read(error, kRetryDelay), &count)) return std::nullopt;
  return std::chrono::milliseconds(count);
}

absl::Status BadField(absl::string_view field, absl::string_view complaint) {
  return BadFieldSaying(field, absl::StrCat(field, ": ", complaint));
}

absl::Status BadFieldSaying(absl::string_view field, absl::string_view message) {
  return WithField(WithReason(absl::InvalidArgumentError(message), "BAD_FIELD"), field);
}

absl::Status NotNow(absl::string_view reason, absl::string_view message) {
  return WithReason(absl::FailedPreconditionError(message), reason);
}

absl::Status TryAgain(absl::string_view reason, absl::string_view message) {
  return WithRetryDelay(WithReason(absl::UnavailableError(message), reason),
                        std::chrono::seconds(1));
}

absl::Status TooMany(absl::string_view message, std::chrono::milliseconds delay) {
  return WithRetryDelay(WithReason(absl::ResourceExhaustedError(message), "RATE_LIMITED"), delay);
}

}  // namespace gridworks
