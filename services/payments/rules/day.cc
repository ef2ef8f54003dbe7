#include "services/payments/rules/day.h"

#include <re2/re2.h>

#include "absl/time/civil_time.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/text.h"

namespace gridworks::payments {

absl::StatusOr<Day> Day::Parse(absl::string_view text, absl::string_view field) {
  static const RE2 kShape(R"((\d{4})-(\d\d)-(\d\d))");
  std::string trimmed(Trim(text));
  int year = 0;
  int month = 0;
  int day = 0;
  if (!RE2::FullMatch(trimmed, kShape, &year, &month, &day)) {
    return BadField(field, "must be a day written as year-month-day, such as 2026-03-31");
  }
  // A CivilDay carries 30 February over into March.
  const absl::CivilDay civil(year, month, day);
  if (year == 0 || civil.month() != month || civil.day() != day) {
    return BadField(field, "is not a day of the calendar");
  }
  return Day(std::move(trimmed));
}

}  // namespace gridworks::payments
