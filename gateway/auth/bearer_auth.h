#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "gateway/auth/key_store.h"
#include "gateway/auth/options.h"
#include "gateway/bridge/credentials.h"
#include "gateway/http/message.h"
#include "services/platform/feed/change_reader.h"

namespace gridworks::gateway {

inline constexpr absl::string_view kKeyPrefix = "gw_";

// Whom an `Authorization: Bearer` header names.
struct Bearer {
  auth::Caller caller;
  // The hash of the key that it is, or that its token was traded for; otherwise empty.
  std::string key_hash;
};

// Credentials that are known from the start.
class Script : public Credentials {
 public:
  virtual std::string Authorization() const = 0;

  void Get(Callback done) final { done(Authorization()); }
};

// Knows scripts by their API keys and tokens, and ends what a key has open once it stops working.
class BearerAuth {
 public:
  // How long the database's word on a key is believed, and how often it is asked about the keys
  // that have something open.
  static constexpr std::chrono::seconds kRecheckPeriod{4};

  BearerAuth(EventLoop& loop, const AuthOptions& options, KeyStore& keys, Limits& limits);

  // A proxy's Basic authentication is none of our business.
  static bool IsOffered(const http::Request& request);
  static bool OffersKey(const http::Request& request);

  // A token's `origin`, by which a later allow-list can judge it.
  static std::string OriginFor(const User& user);

  // UNAUTHENTICATED for a key or a token that is no good.
  Task<absl::StatusOr<Bearer>> Identify(const http::Request& request);

  // The same, within the limits. A request that offers nothing is a stranger's.
  Task<absl::StatusOr<std::shared_ptr<Script>>> Admit(const http::Request& request);

  // After a key has been deleted.
  void Recheck(const std::string& key_hash);

 private:
  class Holder;

  struct Remembered {
    ApiKey key;
    Instant asked;
  };

  Task<absl::StatusOr<Bearer>> IdentifyKey(const http::Request& request, const std::string& hash);
  absl::Status Judge(const ApiKey* key) const;
  bool AdmitsToken(const auth::Caller& caller) const;
  void RecheckAll();
  Task<void> LookUp(Changes changed);

  EventLoop& loop_;
  const AuthOptions& options_;
  KeyStore& keys_;
  Limits& limits_;
  absl::flat_hash_map<std::string, Remembered> remembered_;
  // A lookup that began before this may have missed a deletion.
  Instant last_deletion_;
  std::multimap<std::string, Holder*> holders_;
  ChangeReader lookups_;
  Timer recheck_;
};

}  // namespace gridworks::gateway
