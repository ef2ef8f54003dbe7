#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "gateway/auth/allow_list.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/base/settings.h"
#include "services/platform/base/web_address.h"

namespace gridworks::gateway {

// The OAuth app, and the GitHub that knows it.
struct GitHubApp {
  std::string client_id;
  std::string client_secret;
  WebAddress url;
  WebAddress api_url;
  // Where browsers go. Its host is part of every user's identity.
  WebAddress browser_url;
  // Only for what the login page says: sign-in runs the same code either way.
  bool is_stand_in = false;
};

struct AuthOptions {
  // `port` is the gateway's.
  static absl::StatusOr<AuthOptions> FromSettings(const Settings& settings, int port);

  // Decides the callback, the allowed Origin and whether cookies are Secure. Headers never do.
  WebAddress public_url;
  GitHubApp github;
  KeyRing token_keys;
  AllowList allowed;
  // Without them, every page and call needs a user.
  bool guests = true;
};

}  // namespace gridworks::gateway
