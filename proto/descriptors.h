#pragma once

#include <string_view>

namespace gridworks {

// A FileDescriptorSet of the public services and the error details, with comments and imports.
std::string_view ApiDescriptors();

}  // namespace gridworks
