#include "gateway/dev_github/stand_in.h"
#include "gateway/http/server.h"
#include "services/platform/base/program.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/web_address.h"

namespace gridworks::dev_github {
namespace {

constexpr ProgramInfo kInfo = {
    .name = "gridworks-dev-github",
    .summary = "Stands in for GitHub's sign-in on your own machine. Anyone can be anyone.",
    .settings = R"(
  GRIDWORKS_PORT           The HTTP port (8084)
  GRIDWORKS_PUBLIC_URL     The gateway's, which must be a loopback address (http://127.0.0.1:8080)
)",
    .has_server_settings = false};

Task<http::Response> Answer(StandIn* stand_in, http::Request request) {
  co_return stand_in->Handle(request);
}

absl::Status Run(const Settings& settings) {
  ASSIGN_OR_RETURN(const auto options,
                   ServerOptions::FromSettings(settings, /*default_port=*/8084));
  ASSIGN_OR_RETURN(const auto public_url,
                   WebAddress::FromSetting(settings, "PUBLIC_URL", "http://127.0.0.1:8080"));
  if (!public_url.IsLoopback()) {
    return BadSetting(
        "PUBLIC_URL",
        "must be a loopback address, because the stand-in lets anyone be anyone. For a public "
        "site, set GRIDWORKS_GITHUB_CLIENT_ID and GRIDWORKS_GITHUB_CLIENT_SECRET");
  }

  MainLoop loop;
  StandIn stand_in(loop);
  http::Server server(loop, /*has_started=*/[] { return true; });
  RETURN_IF_ERROR(server.Listen(options));
  server.Run(std::bind_front(Answer, &stand_in));
  return absl::OkStatus();
}

}  // namespace
}  // namespace gridworks::dev_github

int main(int argc, char** argv) {
  return gridworks::RunProgram(argc, argv, gridworks::dev_github::kInfo,
                               gridworks::dev_github::Run);
}
