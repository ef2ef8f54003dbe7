#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "gateway/auth/options.h"
#include "gateway/http/message.h"
#include "services/platform/auth/owner.h"

namespace gridworks::gateway {

// The cookies by which a browser is known. Every visitor has a guest cookie, which is signed and
// stored nowhere. With it comes a proof: the random secret of which the guest's id is a hash, and
// which outlasts the key of the signature. A sign-in adds a session cookie: another random secret,
// whose hash is in the database.
class Cookies {
 public:
  explicit Cookies(const AuthOptions& options)
      : keys_(options.token_keys), secure_(options.public_url.secure) {}

  std::optional<auth::Owner> Guest(const http::Request& request) const;

  // Renews the browser's guest cookie, or gives it one, and returns the cookie's value.
  std::string KeepGuest(const http::Request& request, http::Response& response) const;

  // The guest cookie's value if it is genuine: a secret that only this browser holds.
  std::optional<std::string> GuestSecret(const http::Request& request) const;

  // The key of the browser's row in auth.sign_ins, if it claims to have one.
  static std::optional<std::string> SessionHash(const http::Request& request);

  void StartSession(absl::string_view secret, http::Response& response) const;

  // Also makes the browser a new guest.
  void EndSession(http::Response& response) const;

 private:
  std::optional<auth::Owner> ProvenGuest(const http::Request& request) const;
  // These two return the guest cookie's value.
  std::string StartGuest(http::Response& response) const;
  std::string SetGuest(const auth::Owner& guest, http::Response& response) const;
  void Set(absl::string_view name, absl::string_view value, http::Response& response) const;

  KeyRing keys_;
  bool secure_;
};

}  // namespace gridworks::gateway
