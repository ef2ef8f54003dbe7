#include "gateway/auth/socket_auth.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/platform/auth/token.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::gateway {
namespace {

// A token that came with the upgrade.
class Script final : public Credentials {
 public:
  explicit Script(std::string authorization) : authorization_(std::move(authorization)) {}

  void Get(Callback done) override { done(authorization_); }

 private:
  std::string authorization_;
};

}  // namespace

// A browser's cookies, from which tokens are minted that the page never sees.
class SocketAuth::Browser final : public Credentials {
 public:
  Browser(SocketAuth& all, http::WebSocket& socket, std::optional<auth::Owner> guest,
          const std::optional<std::string>& session_hash, Instant admitted)
      : all_(all),
        socket_(socket),
        admitted_(admitted),
        guest_(std::move(guest)),
        known_(!session_hash) {
    if (!session_hash) return;
    entry_ = all_.browsers_.emplace(*session_hash, this);
    all_.Recheck(*session_hash);
  }

  ~Browser() override {
    if (entry_) all_.browsers_.erase(*entry_);
  }

  void Get(Callback done) override {
    if (known_) return done(Authorization());
    waiting_ = std::move(done);
    all_.Recheck(hash());
  }

  void OnLookedUp(const SignInStore::Found& found) {
    if (const auto user = found.users.find(hash()); user != found.users.end()) {
      user_ = all_.sign_ins_.OwnerOf(user->second);
    } else if (user_ || SignedOutSinceAdmitted(found)) {
      return socket_.Close(http::CloseCode::kSignedOut, "signed out");
    }
    known_ = true;
    if (waiting_) std::exchange(waiting_, nullptr)(Authorization());
  }

  void OnLookUpFailed(const absl::Status& status) {
    if (waiting_) std::exchange(waiting_, nullptr)(status);
  }

 private:
  const std::string& hash() const { return (*entry_)->first; }

  // A sign-out can overtake a socket's first lookup. A cookie that was dead all along is another
  // matter: its browser is a guest, and to close its socket would only bring it back again.
  bool SignedOutSinceAdmitted(const SignInStore::Found& found) const {
    const auto since = found.since_sign_out.find(hash());
    return !known_ && since != found.since_sign_out.end() &&
           since->second <= all_.loop_.Now() - admitted_;
  }

  std::string Authorization() const {
    if (!user_ && !guest_) return "";
    const auth::Caller caller{.owner = user_ ? *user_ : *guest_,
                              .guest = user_ ? guest_ : std::nullopt,
                              .expire_time = all_.loop_.WallTime() + kTokenLifetime};
    return absl::StrCat("Bearer ", auth::MintToken(all_.token_keys_, caller));
  }

  SocketAuth& all_;
  http::WebSocket& socket_;
  Instant admitted_;
  std::optional<auth::Owner> guest_;
  std::optional<auth::Owner> user_;
  // Whether user_ is settled.
  bool known_;
  std::optional<std::multimap<std::string, Browser*>::iterator> entry_;
  Callback waiting_;
};

SocketAuth::SocketAuth(EventLoop& loop, const AuthOptions& options, SignInStore& sign_ins)
    : loop_(loop),
      token_keys_(options.token_keys),
      cookies_(options),
      sign_ins_(sign_ins),
      lookups_(loop, std::bind_front(&SocketAuth::LookUp, this)),
      recheck_(loop, [this] { RecheckAll(); }) {
  recheck_.SetAfter(kRecheckPeriod);
}

absl::StatusOr<SocketAuth::MakeCredentials> SocketAuth::Admit(const http::Request& upgrade) {
  std::string authorization(upgrade.Header("Authorization"));
  // A proxy's Basic authentication is none of our business.
  if (absl::StartsWithIgnoreCase(authorization, "Bearer")) {
    ASSIGN_OR_RETURN(const auth::Caller caller,
                     auth::VerifyBearer(token_keys_, authorization, loop_.WallTime()));
    // Minted afresh with the same claims, so that only clean text reaches gRPC's metadata.
    authorization = absl::StrCat("Bearer ", auth::MintToken(token_keys_, caller));
    return [authorization](http::WebSocket& /*socket*/) {
      return std::make_unique<Script>(authorization);
    };
  }
  return [this, guest = cookies_.Guest(upgrade), hash = Cookies::SessionHash(upgrade),
          now = loop_.Now()](http::WebSocket& socket) {
    return std::make_unique<Browser>(*this, socket, guest, hash, now);
  };
}

void SocketAuth::RecheckAll() {
  for (const auto& [hash, browser] : browsers_) Recheck(hash);
  recheck_.SetAfter(kRecheckPeriod);
}

Task<void> SocketAuth::LookUp(Changes changed) {
  const Context shared_by_many;
  const std::vector<std::string> hashes(changed.begin(), changed.end());
  const absl::StatusOr<SignInStore::Found> found = co_await sign_ins_.Find(shared_by_many, hashes);
  for (const std::string& hash : hashes) {
    for (auto [entry, end] = browsers_.equal_range(hash); entry != end; ++entry) {
      found.ok() ? entry->second->OnLookedUp(*found)
                 : entry->second->OnLookUpFailed(found.status());
    }
  }
}

}  // namespace gridworks::gateway
