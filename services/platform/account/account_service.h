#pragma once

#include "gridworks/account/v1/account.rpc.h"
#include "services/platform/postgres/database.h"

namespace gridworks::account {

// As proto/gridworks/account/v1 describes it, for any service's store.
class AccountService final : public v1::AccountService {
 public:
  // Removes and commits a batch of what an owner has, and says whether that was the last.
  using EraseSome = absl::StatusOr<bool> (*)(postgres::Connection&, const auth::Owner&);

  AccountService(postgres::Database& database, EraseSome erase_some)
      : database_(database), erase_some_(erase_some) {}

  Task<absl::StatusOr<v1::EraseAccountResponse>> EraseAccount(
      Context& context, v1::EraseAccountRequest request) override;

 private:
  postgres::Database& database_;
  EraseSome erase_some_;
};

}  // namespace gridworks::account
