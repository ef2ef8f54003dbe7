#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "gateway/auth/cookies.h"
#include "gateway/auth/options.h"
#include "gateway/auth/sign_in_store.h"
#include "gateway/bridge/credentials.h"
#include "services/platform/feed/change_reader.h"

namespace gridworks::gateway {

// Gives each browser's websocket its credentials, and closes those whose sign-in has ended.
//
// An upgrade never waits for the database, so grids flow while it is down. The sign-in is looked up
// meanwhile; only calls that need it wait, and if the lookup fails they fail. A user is never taken
// for a guest.
class SocketAuth {
 public:
  // How soon a sign-out on another replica closes the sockets on this one.
  static constexpr std::chrono::seconds kRecheckPeriod{10};

  // Services end a stream when its token expires, and the client reopens it.
  static constexpr absl::Duration kTokenLifetime = absl::Minutes(15);

  SocketAuth(EventLoop& loop, const AuthOptions& options, SignInStore& sign_ins, Limits& limits);

  // By the cookies of `upgrade`, within the limits.
  absl::StatusOr<std::shared_ptr<Credentials>> Admit(const http::Request& upgrade);

  // Looks the sign-in up now, for the sockets that hold it.
  void Recheck(const std::string& session_hash) { lookups_.Note(session_hash); }

 private:
  class Browser;

  void RecheckAll();
  Task<void> LookUp(Changes changed);

  EventLoop& loop_;
  KeyRing token_keys_;
  Cookies cookies_;
  const bool guests_;
  SignInStore& sign_ins_;
  Limits& limits_;
  std::multimap<std::string, Browser*> browsers_;
  ChangeReader lookups_;
  Timer recheck_;
};

}  // namespace gridworks::gateway
