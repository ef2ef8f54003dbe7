#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// What the gateway and the launcher need to know of gridworks-dev-github, the GitHub stand-in.

namespace gridworks::auth {

// Its one OAuth app. These guard nothing: the stand-in lets anyone be anyone.
inline constexpr absl::string_view kStandInClientId = "gridworks-stand-in";
inline constexpr absl::string_view kStandInClientSecret = "gridworks-stand-in-secret";

// It listens this far above the gateway's port unless told otherwise.
inline constexpr int kStandInPortOffset = 4;

struct StandInUser {
  // The user who goes by `name`, whatever its letter case and the spaces around it.
  static absl::StatusOr<StandInUser> Named(absl::string_view name);

  std::string login;
  // A hash of the name. Records are stored under it, so the formula can never change.
  int64_t id = 0;
};

}  // namespace gridworks::auth
