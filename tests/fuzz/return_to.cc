#include <algorithm>
#include <boost/url/parse.hpp>

#include "gateway/http/message.h"
#include "gateway/pages/pages.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {

// Whatever the query, the redirect is a plain path that a header can hold.
void Fuzz(const std::string& input) {
  const http::Request request{.target = "/auth/login?return_to=" + input};
  const std::string target = gateway::SafeReturnTo(request.Query().Get("return_to"));
  assert(std::ranges::all_of(target, [](char c) { return c > ' ' && c < '\x7F'; }));
  const std::string path = target.substr(0, target.find_first_of("?#"));
  const auto url = boost::urls::parse_uri_reference(path);
  assert(url && !url->has_scheme() && !url->has_authority() && url->is_path_absolute());
}

}  // namespace gridworks
