#pragma once

#include <list>
#include <string>

#include "gridworks/payments/v1/payments.pb.h"
#include "services/platform/feed/change_feed.h"

namespace gridworks::payments {

// The WatchPayments calls of one owner: a topic of the ChangeFeed, whose changes are payments' ids.
class WatchedAccount {
 public:
  using Watcher = rpc::Writer<v1::WatchPaymentsResponse>;

  WatchedAccount(EventLoop& /*loop*/, postgres::Database& database, const std::string& owner)
      : database_(database), owner_(auth::Owner::Parse(owner).value()) {}

  Task<void> Read(Changes ids);

  std::list<Watcher> watchers;

 private:
  // With no payment, it tells the watchers to list again.
  void Send(const v1::WatchPaymentsResponse& response = {}) const;

  postgres::Database& database_;
  const auth::Owner owner_;
};

}  // namespace gridworks::payments
