#pragma once

#include "absl/status/status.h"
#include "google/protobuf/any.pb.h"

// What base/errors.h attaches to a status, in the form in which it travels.

namespace gridworks::rpc {

using Details = google::protobuf::RepeatedPtrField<google::protobuf::Any>;

// An ErrorInfo, a BadRequest and a RetryInfo, each if the error has something to put in it.
Details DetailsOf(const absl::Status& error);

absl::Status WithDetails(absl::Status error, const Details& details);

}  // namespace gridworks::rpc
