#include "gateway/auth/cookies.h"

#include "absl/strings/str_cat.h"

namespace gridworks::gateway {
namespace {

constexpr absl::string_view kGuestCookie = "gridworks_guest";
constexpr absl::string_view kSessionCookie = "gridworks_session";
constexpr absl::string_view kGuestPurpose = "guest cookie";

// The most that browsers allow. It is the server that lets idle sign-ins and games lapse.
constexpr int kMaxAgeSeconds = 400 * 24 * 60 * 60;

}  // namespace

std::optional<auth::Owner> Cookies::Guest(const http::Request& request) const {
  return auth::Owner::Parse(keys_.Unwrap(kGuestPurpose, request.Cookie(kGuestCookie)).value_or(""));
}

std::string Cookies::KeepGuest(const http::Request& request, http::Response& response) const {
  const std::optional<auth::Owner> guest = Guest(request);
  return SetGuest(guest ? *guest : auth::Owner::NewGuest(), response);
}

std::optional<std::string> Cookies::GuestSecret(const http::Request& request) const {
  if (!Guest(request)) return std::nullopt;
  return std::string(request.Cookie(kGuestCookie));
}

std::optional<std::string> Cookies::SessionHash(const http::Request& request) {
  const absl::string_view secret = request.Cookie(kSessionCookie);
  return secret.empty() ? std::nullopt : std::optional(Digest(secret));
}

void Cookies::StartSession(absl::string_view secret, http::Response& response) const {
  Set(kSessionCookie, secret, response);
}

void Cookies::EndSession(http::Response& response) const {
  Set(kSessionCookie, "", response);
  SetGuest(auth::Owner::NewGuest(), response);
}

std::string Cookies::SetGuest(const auth::Owner& guest, http::Response& response) const {
  std::string value = keys_.Wrap(kGuestPurpose, guest.id());
  Set(kGuestCookie, value, response);
  return value;
}

void Cookies::Set(absl::string_view name, absl::string_view value, http::Response& response) const {
  response.Add("Set-Cookie", absl::StrCat(name, "=", value,
                                          "; Path=/; Max-Age=", value.empty() ? 0 : kMaxAgeSeconds,
                                          "; HttpOnly; SameSite=Lax", secure_ ? "; Secure" : ""));
}

}  // namespace gridworks::gateway
