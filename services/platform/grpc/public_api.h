#pragma once

#include <set>
#include <string>

namespace gridworks::rpc {

// The services that the public may call. Every program can describe all of them, so that a proxy
// may send reflection to any.
std::set<std::string> PublicServices();

}  // namespace gridworks::rpc
