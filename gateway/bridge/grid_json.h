#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"

namespace gridworks::gateway {

// The proto3 JSON of a StreamGridsResponse that holds a grid. Nearly every message is one, and
// Protobuf's general converter would add half to its cost. Empty for any other message, and for a
// grid whose bias may need escaping.
std::string StreamedGridAsJson(const google::protobuf::Descriptor& type, absl::string_view bytes);

}  // namespace gridworks::gateway
