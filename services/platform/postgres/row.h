#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace gridworks::postgres {

// Marks a query parameter as bytea.
struct Bytes {
  absl::string_view data;
};

// A value for one of a query's $1, $2, …. It travels apart from the SQL, so it needs no escaping.
// The constructors are implicit so that parameters read as a plain list.
class Param {
 public:
  Param(absl::string_view text) : text_(std::string(text)) {}
  Param(const std::string& text) : text_(text) {}
  Param(const char* text) : text_(text) {}
  Param(bool value) : text_(value ? "t" : "f") {}
  Param(int number) : text_(std::to_string(number)) {}
  Param(int64_t number) : text_(std::to_string(number)) {}
  Param(absl::Time time);
  Param(absl::Duration interval);
  Param(Bytes bytes);
  Param(const std::vector<std::string>& array);
  Param(std::nullopt_t /*null*/) {}
  template <typename T>
  Param(const std::optional<T>& value) : Param(value ? Param(*value) : Param(std::nullopt)) {}

  // In PostgreSQL's text format; nothing for NULL.
  const std::optional<std::string>& text() const { return text_; }

 private:
  std::optional<std::string> text_;
};

// One row of a result. To name a column that it lacks, or to read NULL or another type from one,
// is a mistake in the calling code.
class Row {
 public:
  Row(std::shared_ptr<const std::vector<std::string>> columns,
      std::vector<std::optional<std::string>> values)
      : columns_(std::move(columns)), values_(std::move(values)) {}

  bool IsNull(absl::string_view column) const { return !At(column).has_value(); }
  const std::string& Text(absl::string_view column) const { return At(column).value(); }
  bool Bool(absl::string_view column) const { return Text(column) == "t"; }
  int64_t Integer(absl::string_view column) const;
  absl::Time Time(absl::string_view column) const;
  std::string Binary(absl::string_view column) const;

 private:
  const std::optional<std::string>& At(absl::string_view column) const;

  std::shared_ptr<const std::vector<std::string>> columns_;
  std::vector<std::optional<std::string>> values_;
};

using Rows = std::vector<Row>;

}  // namespace gridworks::postgres
