#include "gateway/dev_github/memberships.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gateway/http/json.h"

namespace gridworks::dev_github {
namespace {

using nlohmann::json;

constexpr size_t kUsualPageSize = 30;
constexpr size_t kMaxPageSize = 100;

size_t NumberOr(const std::string& text, size_t fallback) {
  uint32_t number = 0;
  return absl::SimpleAtoi(text, &number) && number > 0 ? number : fallback;
}

}  // namespace

http::Response MembershipPage(const http::Request& request,
                              const std::vector<std::string>& memberships, bool teams) {
  std::vector<json> all;
  for (const std::string& membership : memberships) {
    const std::pair<std::string, std::string> names =
        absl::StrSplit(membership, absl::MaxSplits('/', 1));
    json item = {{"login", names.first}};
    if (teams) item = {{"slug", names.second}, {"organization", item}};
    if ((!teams || !names.second.empty()) && std::ranges::count(all, item) == 0)
      all.push_back(item);
  }
  const size_t size =
      std::min(NumberOr(request.Query().Get("per_page"), kUsualPageSize), kMaxPageSize);
  const size_t page = NumberOr(request.Query().Get("page"), 1);
  json items = json::array();
  for (size_t i = (page - 1) * size; i < std::min(page * size, all.size()); ++i)
    items.push_back(all[i]);
  http::Response response = http::JsonResponse(200, items);
  if (page * size < all.size()) {
    response.Add("Link", absl::StrCat("<", request.Path(), "?per_page=", size, "&page=", page + 1,
                                      R"(>; rel="next")"));
  }
  return response;
}

}  // namespace gridworks::dev_github
