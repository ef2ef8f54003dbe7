#include "gateway/http/message.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/platform/base/errors.h"

namespace gridworks::http {
namespace {

// What comes before and after the first `separator`, without the spaces around either.
std::pair<absl::string_view, absl::string_view> Cut(absl::string_view text, char separator) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits(separator, 1));
  return {absl::StripAsciiWhitespace(parts.first), absl::StripAsciiWhitespace(parts.second)};
}

// The pieces of every header called `name`: a proxy may split one header into several.
std::vector<absl::string_view> Pieces(const Headers& headers, absl::string_view name,
                                      char separator) {
  std::vector<absl::string_view> pieces;
  for (const auto& [key, value] : headers) {
    if (!absl::EqualsIgnoreCase(key, name)) continue;
    for (const absl::string_view piece : absl::StrSplit(value, separator)) pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace

absl::string_view Request::Header(absl::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (absl::EqualsIgnoreCase(key, name)) return value;
  }
  return "";
}

absl::string_view Request::Cookie(absl::string_view name) const {
  for (const absl::string_view cookie : Pieces(headers, "Cookie", ';')) {
    if (const auto [key, value] = Cut(cookie, '='); key == name) return value;
  }
  return "";
}

std::vector<absl::string_view> Request::Items(absl::string_view header) const {
  std::vector<absl::string_view> items = Pieces(headers, header, ',');
  for (absl::string_view& item : items) item = absl::StripAsciiWhitespace(item);
  return items;
}

bool Request::Lists(absl::string_view header, absl::string_view item) const {
  for (const absl::string_view entry : Pieces(headers, header, ',')) {
    auto [value, parameter] = Cut(entry, ';');
    if (!absl::EqualsIgnoreCase(value, item)) continue;
    double weight = 1;
    return !absl::ConsumePrefix(&parameter, "q=") || !absl::SimpleAtod(parameter, &weight) ||
           weight > 0;
  }
  return false;
}

absl::string_view Request::Path() const { return Cut(target, '?').first; }

absl::string_view Request::RawQuery() const { return Cut(target, '?').second; }

Response Response::Content(int status, std::string content_type, std::string body) {
  return {.status = status,
          .headers = {{"Content-Type", std::move(content_type)}, {"Cache-Control", "no-store"}},
          .body = std::make_shared<const std::string>(std::move(body))};
}

Response Response::Text(int status, absl::string_view sentence) {
  return Content(status, "text/plain; charset=utf-8", absl::StrCat(sentence, "\n"));
}

Response Response::Redirect(std::string location) {
  return {.status = 302,
          .headers = {{"Location", std::move(location)}, {"Cache-Control", "no-store"}}};
}

Response Response::MethodNotAllowed(const std::string& allowed) {
  return Text(405, absl::StrCat("This address takes ", allowed, ".")).Add("Allow", allowed);
}

Response& Response::Add(std::string name, std::string value) {
  headers.emplace_back(std::move(name), std::move(value));
  return *this;
}

Response& Response::AddRetryAfter(const absl::Status& error) {
  const auto delay = RetryDelayOf(error);
  if (!delay) return *this;
  return Add("Retry-After", absl::StrCat(std::chrono::ceil<std::chrono::seconds>(*delay).count()));
}

BodyLimit BodyLimit::Small(const Request& /*head*/) {
  return {size_t{16} << 10,
          [] { return Response::Text(413, "The request's body is over 16 KiB."); }};
}

}  // namespace gridworks::http
