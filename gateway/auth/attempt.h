#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/platform/base/key_ring.h"

namespace gridworks::gateway {

// One trip to GitHub and back. Nothing is stored for it and it has no cookie of its own: all of it
// is in the signed `state`, tied to a secret that the browser already holds. So any replica can
// finish it, and any number of tabs can try at once.
struct Attempt {
  // As long as one of GitHub's codes lasts, with time to type a password and a second factor.
  static constexpr absl::Duration kLifetime = absl::Minutes(30);

  static Attempt Begin(const KeyRing& keys, absl::string_view browser_secret,
                       absl::string_view return_to, absl::Time now);

  // Nothing if `state` is forged, has expired, or was made for another browser.
  static std::optional<Attempt> Resume(const KeyRing& keys, absl::string_view browser_secret,
                                       absl::string_view state, absl::Time now);

  // The page that `state` names, forged or not, or else "/". A failed sign-in starts again with it.
  static std::string ClaimedReturnTo(absl::string_view state);

  // PKCE's S256.
  std::string CodeChallenge() const { return Digest(code_verifier); }

  std::string state;
  // Follows from the state and the browser's secret, so seeing the URL does not reveal it.
  std::string code_verifier;
  // A page of this site.
  std::string return_to;
};

}  // namespace gridworks::gateway
