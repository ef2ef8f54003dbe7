#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"

// Between proto3 JSON and Protobuf's bytes, for a message that is known by its descriptor alone.

namespace gridworks::gateway {

// Refuses JSON that is too deep or has too many values to parse. `what` names it in the error.
absl::Status CheckJsonShape(absl::string_view what, absl::string_view text);

// `text` is well-formed JSON that has passed that check. An error is INVALID_ARGUMENT.
absl::StatusOr<std::string> MessageFromJson(const google::protobuf::Descriptor& type,
                                            const std::string& text);

absl::StatusOr<std::string> MessageToJson(const google::protobuf::Descriptor& type,
                                          absl::string_view bytes);

}  // namespace gridworks::gateway
