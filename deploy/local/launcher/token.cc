#include "deploy/local/launcher/token.h"

#include <getopt.h>

#include <array>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "deploy/local/launcher/keys.h"
#include "services/platform/auth/stand_in.h"
#include "services/platform/auth/token.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/web_address.h"

namespace gridworks::launcher {
namespace {

// Nothing short of a key rotation revokes a token.
constexpr absl::Duration kLongestLife = absl::Hours(365 * 24);

struct Request {
  std::optional<int64_t> github_id;
  std::string name;
  absl::Duration life = absl::Hours(1);
};

absl::StatusOr<Request> Parse(std::span<char*> arguments) {
  static constexpr std::array<option, 3> kOptions = {
      {{"github-id", required_argument, nullptr, 'g'}, {"ttl", required_argument, nullptr, 't'}}};
  const int count = static_cast<int>(arguments.size());
  Request request;
  for (int key = 0;
       (key = getopt_long(count, arguments.data(), "", kOptions.data(), nullptr)) != -1;) {
    if (key == 'g') {
      if (!absl::SimpleAtoi(optarg, &request.github_id.emplace()) || request.github_id <= 0) {
        return absl::InvalidArgumentError(
            absl::StrCat("--github-id takes the user's number, not \"", optarg, "\""));
      }
    } else if (key == 't') {
      if (!absl::ParseDuration(optarg, &request.life) || request.life < absl::Seconds(1) ||
          request.life > kLongestLife) {
        return absl::InvalidArgumentError(absl::StrCat(
            "--ttl takes a duration with its unit, from 1s to 8760h, not \"", optarg, "\""));
      }
    } else {
      return absl::InvalidArgumentError("--help lists the options");
    }
  }
  if (count - optind != (request.github_id ? 0 : 1)) {
    return absl::InvalidArgumentError("token takes one NAME, or --github-id ID in its place");
  }
  if (!request.github_id) request.name = arguments[optind];
  return request;
}

// The owner that the gateway makes of the same user.
absl::StatusOr<auth::Owner> OwnerOf(const Request& request, const Settings& settings) {
  const absl::string_view setting =
      settings.Find("GITHUB_BROWSER_URL") ? "GITHUB_BROWSER_URL" : "GITHUB_URL";
  ASSIGN_OR_RETURN(const WebAddress github,
                   WebAddress::FromSetting(settings, setting, "https://github.com"));
  if (request.github_id) return auth::Owner::User(github.host, *request.github_id);
  ASSIGN_OR_RETURN(const auth::StandInUser user, auth::StandInUser::Named(request.name));
  return auth::Owner::User(github.IsLoopback() ? github.host : "127.0.0.1", user.id);
}

absl::StatusOr<KeyRing> TokenKeys(const Settings& settings) {
  if (settings.Find("TOKEN_KEYS")) return KeyRing::FromSetting(settings, "TOKEN_KEYS");
  ASSIGN_OR_RETURN(const DataDirectory data, DataDirectory::Locate(settings));
  if (!std::filesystem::exists(data.keys())) {
    return BadSetting("TOKEN_KEYS", absl::StrCat("is not set, and ", data.root.string(),
                                                 " has no keys yet: `gridworks up` makes them"));
  }
  ASSIGN_OR_RETURN(const Settings with_keys, WithStoredKeys(settings, data));
  return KeyRing::FromSetting(with_keys, "TOKEN_KEYS");
}

}  // namespace

absl::StatusOr<std::string> MakeToken(std::span<char*> arguments, const Settings& settings) {
  ASSIGN_OR_RETURN(const Request request, Parse(arguments));
  ASSIGN_OR_RETURN(const auth::Owner owner, OwnerOf(request, settings));
  ASSIGN_OR_RETURN(const KeyRing keys, TokenKeys(settings));
  return auth::MintToken(keys, {.owner = owner, .expire_time = absl::Now() + request.life});
}

}  // namespace gridworks::launcher
