#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "gateway/auth/allow_list.h"
#include "services/platform/auth/owner.h"
#include "services/platform/postgres/database.h"

namespace gridworks::gateway {

std::vector<postgres::Migration> Migrations();

// How long it counts that GitHub once named a user as an organization's member.
inline constexpr absl::Duration kMembershipLife = absl::Hours(24);

// By which a person tells their sign-ins apart.
struct Device {
  std::string address;
  std::string user_agent;
};

struct SignIn {
  std::string id;
  std::string hash;
  Device device;
  absl::Time create_time;
  absl::Time use_time;
};

// The table of sign-ins, each known by the hash of its cookie.
class SignInStore {
 public:
  // Both by hash. One that is in neither has lapsed, ended long ago, or never was.
  struct Found {
    std::map<std::string, User> users;
    // An age, not a time, so that the database's clock need not agree with ours.
    std::map<std::string, std::chrono::microseconds> since_sign_out;
  };

  // Sign-ins made at any other GitHub than `github_host`, and those of users whom `allowed` does
  // not admit, count as lapsed.
  SignInStore(postgres::Database& database, std::string github_host, AllowList allowed = {})
      : database_(database), github_host_(std::move(github_host)), allowed_(std::move(allowed)) {}

  // Also signs out the one that it replaces in the browser, and the user's least used if they have
  // too many. Removes any that have lapsed. It is PERMISSION_DENIED for a user who is not admitted,
  // and FAILED_PRECONDITION while their earlier account is being erased. In any case their other
  // sign-ins and keys go by the login and the membership in `user` from now on.
  Task<absl::Status> Create(const Context& context, const std::string& hash, const User& user,
                            const std::optional<std::string>& replaces, const Device& device);

  // To be looked up counts as use.
  Task<absl::StatusOr<Found>> Find(const Context& context, const std::vector<std::string>& hashes);

  Task<absl::Status> SignOut(const Context& context, const std::string& hash);

  // The most recently used first.
  Task<absl::StatusOr<std::vector<SignIn>>> List(const Context& context, const User& user);

  auth::Owner OwnerOf(const User& user) const {
    return auth::Owner::User(github_host_, user.github_id);
  }

 private:
  postgres::Database& database_;
  std::string github_host_;
  AllowList allowed_;
};

}  // namespace gridworks::gateway
