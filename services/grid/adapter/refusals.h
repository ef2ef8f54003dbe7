#pragma once

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "gridworks/grid/v1/grid.pb.h"

// Why a stream's bias was not taken, in words fit to show to a person.

namespace gridworks::grid {

// For an error of Bias::Parse().
v1::Refusal InvalidBias(const absl::Status& error);

v1::Refusal LockedBias(absl::Duration remaining);

v1::Refusal OwnersBias();

}  // namespace gridworks::grid
