#include "services/platform/postgres/row.h"

#include <libpq-fe.h>

#include <algorithm>
#include <stdexcept>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace gridworks::postgres {
namespace {

// Every connection sets DateStyle to ISO.
constexpr absl::string_view kTimeFormat = "%E4Y-%m-%d %H:%M:%E*S%Ez";
constexpr absl::string_view kHexPrefix = "\\x";

void AppendArrayElement(std::string* out, const std::string& element) {
  absl::StrAppend(out, "\"", absl::StrReplaceAll(element, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"");
}

}  // namespace

Param::Param(absl::Time time) : text_(absl::FormatTime(kTimeFormat, time, absl::UTCTimeZone())) {}

Param::Param(absl::Duration interval)
    : text_(absl::StrCat(absl::ToInt64Microseconds(interval), " microseconds")) {}

Param::Param(Bytes bytes) : text_(absl::StrCat(kHexPrefix, absl::BytesToHexString(bytes.data))) {}

Param::Param(const std::vector<std::string>& array)
    : text_(absl::StrCat("{", absl::StrJoin(array, ",", AppendArrayElement), "}")) {}

int64_t Row::Integer(absl::string_view column) const { return std::stoll(Text(column)); }

absl::Time Row::Time(absl::string_view column) const {
  absl::Time time;
  if (!absl::ParseTime(kTimeFormat, Text(column), &time, nullptr)) {
    throw std::invalid_argument(absl::StrCat("column ", column, " is not a timestamptz"));
  }
  return time;
}

std::string Row::Binary(absl::string_view column) const {
  size_t size = 0;
  const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(Text(column).c_str()), &size),
      &PQfreemem);
  return {bytes.get(), bytes.get() + size};
}

const std::optional<std::string>& Row::At(absl::string_view column) const {
  return values_.at(std::find(columns_->begin(), columns_->end(), column) - columns_->begin());
}

}  // namespace gridworks::postgres
