#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gridworks/grid/v1/grid.pb.h"

namespace gridworks::loadgen {

// How one StreamGrids call is written on a websocket.
class Dialect {
 public:
  // What a websocket message meant. Usually it is only a `response`.
  struct Meaning {
    grid::v1::StreamGridsResponse response;
    // To be sent back at once.
    std::optional<std::string> reply;
    // Whether the call may be opened now, in a dialect that has a greeting.
    bool greeted = false;
  };

  // "binary" and "json" are the gateway's encodings. "socket.io" is the JSON one inside Socket.IO
  // events, for the benchmarks' baseline.
  static absl::StatusOr<std::unique_ptr<Dialect>> Named(absl::string_view name);

  virtual ~Dialect() = default;

  virtual std::string Path() const { return "/ws"; }
  virtual std::string Subprotocol() const { return ""; }
  virtual bool HasGreeting() const { return false; }

  virtual std::string Encode(const grid::v1::StreamGridsRequest& request, bool opens) const = 0;

  // The call's status is an error here, since these calls should never end.
  virtual absl::StatusOr<Meaning> Decode(absl::string_view message) const = 0;
};

}  // namespace gridworks::loadgen
