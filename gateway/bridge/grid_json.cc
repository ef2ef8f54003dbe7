#include "gateway/bridge/grid_json.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/util/time_util.h"
#include "gridworks/grid/v1/grid.pb.h"

namespace gridworks::gateway {

std::string StreamedGridAsJson(const google::protobuf::Descriptor& type, absl::string_view bytes) {
  if (&type != grid::v1::StreamGridsResponse::descriptor()) return "";
  // A parse would free the last grid and allocate another. A merge fills the same buffers again.
  thread_local grid::v1::StreamGridsResponse response;
  response.mutable_grid()->Clear();
  if (!response.MergeFromString(std::string(bytes))) return "";
  const grid::v1::Grid& grid = response.grid();
  // Apart from the bias, a grid holds only letters, digits and base64url.
  if (grid.rows().empty() || !std::ranges::all_of(grid.bias(), absl::ascii_isalnum)) return "";
  return absl::StrCat(R"({"grid":{"rows":[")", absl::StrJoin(grid.rows(), R"(",")"),
                      R"("],"code":")", grid.code(), R"(","generateTime":")",
                      google::protobuf::util::TimeUtil::ToString(grid.generate_time()),
                      grid.bias().empty() ? "" : R"(","bias":")", grid.bias(), R"(","seal":")",
                      grid.seal(), R"("}})");
}

}  // namespace gridworks::gateway
