#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace gridworks::postgres {

// Where the database is, checked.
class Address {
 public:
  // A postgres:// URL, or libpq's "host=… dbname=…". An error names the part at fault, and repeats
  // nothing that could be a piece of the password.
  static absl::StatusOr<Address> Parse(const std::string& text);

  const std::string& conninfo() const { return conninfo_; }

 private:
  std::string conninfo_;
};

}  // namespace gridworks::postgres
