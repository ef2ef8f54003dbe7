#pragma once

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gridworks::payments {

// A calendar day in the years 1 to 9999, in no time zone.
class Day {
 public:
  // From the likes of "2026-03-31". An error names `field`.
  static absl::StatusOr<Day> Parse(absl::string_view text, absl::string_view field);

  // In that same form, which sorts as the days do.
  const std::string& ToString() const { return text_; }

 private:
  explicit Day(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

}  // namespace gridworks::payments
