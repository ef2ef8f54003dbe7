#include <CLI/CLI.hpp>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "clients/cli/keys.h"
#include "clients/cli/token.h"
#include "clients/cli/up.h"
#include "services/platform/base/program.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::cli {
namespace {

constexpr const char* kSettings = R"(Settings come from the environment, then from ./.env:
  GRIDWORKS_PORT           The site's (8080). The next four and +10 to +13 too
  GRIDWORKS_DATA_DIR       Database, keys and logs (~/.local/share/gridworks)
  GRIDWORKS_DATABASE_URL   A PostgreSQL to use in place of the private one

docs/configuration.md describes every setting.)";

absl::Status Run(int argc, char** argv) {
  CLI::App app("Runs Gridworks on one machine, and makes its keys and tokens.", "gridworks");
  app.footer(kSettings)->require_subcommand(0, 1)->option_defaults()->take_last();
  app.set_version_flag("--version", absl::StrCat("gridworks ", Version()));

  UpOptions options;
  CLI::App* up = app.add_subcommand("up", "Run the programs, and what they need, until Ctrl-C");
  up->add_flag("--development", options.development, "Make that the default of GRIDWORKS_ENV");
  up->add_flag("--logs", options.show_logs, "Print the logs, besides keeping them");

  TokenRequest request;
  CLI::App* token = app.add_subcommand("token", "Print a bearer token")->allow_extras();
  token->add_option("NAME", request.name, "For this user of the stand-in for GitHub");
  token->add_option("--github-id", request.github_id, "For the GitHub user with this number");
  token->add_option("--ttl", request.ttl, "How long it lasts, such as 15m or 24h (1h)");

  const CLI::App* keys = app.add_subcommand("keys", "Print fresh keys as .env lines")->footer("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return absl::OkStatus();
  }
  if (*keys) {
    std::cout << NewKeyLines();
  } else if (*up) {
    ASSIGN_OR_RETURN(const Settings settings, Settings::Load());
    return Up(settings, options);
  } else if (*token) {
    if (token->remaining_size() > 0) {
      return absl::InvalidArgumentError(
          "\"" + token->remaining().back() +
          "\" is not understood: token takes one NAME, and the options of --help");
    }
    ASSIGN_OR_RETURN(const Settings settings, Settings::Load());
    ASSIGN_OR_RETURN(const std::string text, MakeToken(request, settings));
    std::cout << text << "\n";
  } else {
    std::cout << app.help();
  }
  return std::cout.flush() ? absl::OkStatus() : absl::DataLossError("cannot write the output");
}

}  // namespace
}  // namespace gridworks::cli

int main(int argc, char** argv) {
  absl::Status status;
  try {
    status = gridworks::cli::Run(argc, argv);
  } catch (const std::exception& error) {
    // From the command line, the file system or a log file. It names the argument or the path.
    status = absl::UnknownError(error.what());
  }
  if (status.ok()) return 0;
  std::cerr << "gridworks: " << status.message() << "\n";
  return gridworks::kExitBadSetup;
}
