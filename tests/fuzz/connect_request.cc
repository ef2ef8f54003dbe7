#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "gateway/connect/gzip.h"
#include "gateway/connect/protocol.h"
#include "gridworks/game/v1/game.pb.h"
#include "gridworks/grid/v1/grid.pb.h"
#include "services/platform/rpc/messages.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {
namespace {

void Read(const http::Request& request, const google::protobuf::Descriptor& type) {
  const auto& method = rpc::MethodTaking(type);
  const auto dialect = gateway::ConnectDialect::Of(request, method);
  if (!dialect) return;
  const auto call = dialect->Read(request);
  if (call.ok()) {
    assert(method.client_streaming() || call->requests.size() == 1);
    return;
  }
  const std::string body = *dialect->Failure(call.status()).body;
  const auto error = nlohmann::json::parse(body.substr(method.server_streaming() ? 5 : 0));
  assert(error.contains(method.server_streaming() ? "error" : "code"));
}

}  // namespace

// The input is a timeout, a query and a body, a line each. Every kind of method either reads it or
// refuses it in well-formed JSON.
void Fuzz(const std::string& input) {
  std::vector<std::string> lines = absl::StrSplit(input, absl::MaxSplits('\n', 2));
  lines.resize(3);
  const std::string& body = lines[2];
  const auto post = [&](const char* type, const char* encoding, const std::string& bytes) {
    return http::Request{.method = "POST",
                         .headers = {{"Content-Type", type},
                                     {"Connect-Timeout-Ms", lines[0]},
                                     {"Content-Encoding", encoding},
                                     {"Connect-Content-Encoding", encoding}},
                         .body = bytes};
  };
  Read({.method = "GET", .target = "/?" + lines[1]}, *game::v1::ListGamesRequest::descriptor());
  Read(post("application/json", "", body), *game::v1::PlayMoveRequest::descriptor());
  Read(post("application/proto", "gzip", body), *game::v1::PlayMoveRequest::descriptor());
  Read(post("application/connect+json", "gzip", body), *grid::v1::StreamGridsRequest::descriptor());
  Read(post("application/connect+proto", "", body), *game::v1::WatchGameRequest::descriptor());
  assert(gateway::Gunzip(gateway::Gzip(body), body.size()).value() == body);
}

}  // namespace gridworks
