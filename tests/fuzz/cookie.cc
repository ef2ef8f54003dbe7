#include "absl/strings/match.h"
#include "gateway/auth/cookies.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {

// No header makes a guest out of nothing, and no other cookie gets in the way of a real one.
void Fuzz(const std::string& input) {
  static const gateway::Cookies cookies({.token_keys = KeyRing({std::string(32, 'k')})});
  const http::Request made_up{.headers = {{"Cookie", input}}};
  assert(!cookies.Guest(made_up));
  assert(!gateway::Cookies::SessionHash(made_up) || absl::StrContains(input, "gridworks_session"));

  http::Response response;
  const std::string genuine = "gridworks_guest=" + cookies.KeepGuest(made_up, response);
  assert(cookies.Guest({.headers = {{"Cookie", genuine + ";" + input}}}));
  assert(cookies.Guest({.headers = {{"Cookie", input + "; " + genuine}}}) ||
         absl::StrContains(input, "gridworks_guest"));
}

}  // namespace gridworks
