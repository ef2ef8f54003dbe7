#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "gridworks/payments/v1/payments.pb.h"
#include "services/platform/auth/owner.h"
#include "services/platform/loop/metrics.h"
#include "services/platform/postgres/database.h"
#include "services/platform/rpc/stream.h"

namespace gridworks::payments {

// Tells WatchPayments streams of changes, whichever replica made them. A change is read once,
// however many are watching, and not at all if nobody here is.
class PaymentFeed {
 public:
  PaymentFeed(postgres::Database& database, Metrics& metrics);

  // Sends to `responder` until the result is destroyed.
  std::unique_ptr<rpc::Handler> Watch(const auth::Owner& owner, rpc::Responder& responder);

 private:
  class Watcher;

  // Those who watch one owner. One read runs at a time, so no older copy can follow a newer one.
  struct Audience {
    // With no payment: "list now".
    void Send(const v1::WatchPaymentsResponse& response = {}) const;

    absl::flat_hash_set<rpc::Responder*> responders;
    std::vector<std::string> changed_ids;
    bool reading = false;
  };

  void OnChange(const std::string& payload);
  void Advance(const std::string& owner);

  postgres::Database& database_;
  prometheus::Gauge& watchers_;
  absl::node_hash_map<std::string, Audience> audiences_;
};

}  // namespace gridworks::payments
