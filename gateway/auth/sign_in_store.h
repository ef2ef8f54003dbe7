#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "gateway/auth/user.h"
#include "services/platform/auth/owner.h"
#include "services/platform/postgres/database.h"

namespace gridworks::gateway {

std::vector<postgres::Migration> Migrations();

// The table of sign-ins, each known by the hash of its cookie.
class SignInStore {
 public:
  // Both by hash. One that is in neither has lapsed, ended long ago, or never was.
  struct Found {
    std::map<std::string, User> users;
    // An age, not a time, so that the database's clock need not agree with ours.
    std::map<std::string, std::chrono::microseconds> since_sign_out;
  };

  // Sign-ins made at any other GitHub than `github_host` count as lapsed.
  SignInStore(postgres::Database& database, std::string github_host)
      : database_(database), github_host_(std::move(github_host)) {}

  // Also signs out the one that it replaces in the browser, and the user's least used if they have
  // too many. Removes any that have lapsed.
  Task<absl::Status> Create(const Context& context, const std::string& hash, const User& user,
                            const std::optional<std::string>& replaces);

  // To be looked up counts as use.
  Task<absl::StatusOr<Found>> Find(const Context& context, const std::vector<std::string>& hashes);

  Task<absl::Status> SignOut(const Context& context, const std::string& hash);

  auth::Owner OwnerOf(const User& user) const {
    return auth::Owner::User(github_host_, user.github_id);
  }

 private:
  postgres::Database& database_;
  std::string github_host_;
};

}  // namespace gridworks::gateway
