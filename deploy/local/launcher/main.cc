#include <algorithm>
#include <exception>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "deploy/local/launcher/keys.h"
#include "deploy/local/launcher/token.h"
#include "deploy/local/launcher/up.h"
#include "services/platform/base/program.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::launcher {
namespace {

constexpr absl::string_view kUsage = R"(Usage: gridworks COMMAND

  up [--development]   Run Gridworks until Ctrl-C: its four programs, a private PostgreSQL unless
                       a database is set, and a stand-in for GitHub unless a GitHub app is set.
                       --development makes that the default of GRIDWORKS_ENV.
  token NAME           Print a bearer token for the stand-in's user NAME.
    --github-id ID     For the GitHub user with this number, in place of NAME.
    --ttl DURATION     How long it lasts, such as 15m or 24h (1h).
  keys                 Print fresh keys as .env lines.
  --help, --version

Settings come from the environment, then from ./.env, and are passed on to the programs:
  GRIDWORKS_PORT           The web site's (8080). The next four and +10 to +13 are used too
  GRIDWORKS_DATA_DIR       Database, keys and logs (~/.local/share/gridworks)
  GRIDWORKS_DATABASE_URL   A PostgreSQL to use in place of the private one

docs/configuration.md describes every setting.
)";

absl::Status Run(std::span<char*> arguments) {
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  const std::string line = absl::StrJoin(words, " ");
  if (words.empty() || std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    std::cout << kUsage;
  } else if (line == "--version") {
    std::cout << "gridworks " << Version() << "\n";
  } else if (line == "keys") {
    std::cout << NewKeyLines();
  } else if (words.front() == "token") {
    ASSIGN_OR_RETURN(const Settings settings, Settings::Load());
    ASSIGN_OR_RETURN(const std::string token, MakeToken(arguments, settings));
    std::cout << token << "\n";
  } else if (line == "up" || line == "up --development") {
    ASSIGN_OR_RETURN(const Settings settings, Settings::Load());
    return Up(settings, /*development=*/words.size() > 1);
  } else {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", line, "\" is not a command; --help lists them"));
  }
  return std::cout.flush() ? absl::OkStatus() : absl::DataLossError("cannot write the output");
}

}  // namespace
}  // namespace gridworks::launcher

int main(int argc, char** argv) {
  absl::Status status;
  try {
    status = gridworks::launcher::Run(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    // From the file system or a log file, and it names the path.
    status = absl::UnknownError(error.what());
  }
  if (status.ok()) return 0;
  std::cerr << "gridworks: " << status.message() << "\n";
  return gridworks::kExitBadSetup;
}
