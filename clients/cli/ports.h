#pragma once

#include <array>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gridworks::cli {

// Each comes after those that it calls, with how far its ports lie above the gateway's.
inline constexpr std::array<std::pair<const char*, int>, 3> kServices = {
    {{"grid", 1}, {"game", 2}, {"payments", 3}}};

// Whether a server could listen there now. The error for a busy port names `setting` as the remedy.
absl::Status CheckPortIsFree(const std::string& host, int port, absl::string_view setting);

bool IsListening(const std::string& host, int port);

// Whether a program's metrics can be read, and do not say that it still waits for its database.
bool HasStarted(const std::string& host, int metrics_port);

// The address at which this machine reaches a server that listens on `host`.
std::string ReachableHost(const std::string& host);

}  // namespace gridworks::cli
