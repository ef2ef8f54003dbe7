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
};

}  // namespace gridworks::gateway
