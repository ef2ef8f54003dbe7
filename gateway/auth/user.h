#pragma once

#include <cstdint>
#include <string>

namespace gridworks::gateway {

// A user of the configured GitHub.
struct User {
  int64_t github_id = 0;
  std::string login;
  // Empty if the profile has none.
  std::string name;
  // The entry of GRIDWORKS_ALLOWED_ORGS that they belong to, if that was seen within a day.
  std::string organization;
};

}  // namespace gridworks::gateway
