#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "gridworks/payments/v1/payments.pb.h"
#include "services/payments/rules/payment.h"
#include "services/platform/auth/owner.h"
#include "services/platform/postgres/connection.h"
#include "services/platform/postgres/migrations.h"
#include "services/platform/rpc/fields.h"

namespace gridworks::payments {

std::vector<postgres::Migration> Migrations();

// Every write announces itself on this channel, as "PAYMENT_ID OWNER".
inline constexpr const char* kChangeChannel = "gridworks_payments";

struct Filter {
  std::string search_key;
  std::optional<absl::Time> start_time;
  std::optional<absl::Time> end_time;
  bool deleted = false;
};

struct Page {
  std::vector<v1::Payment> payments;
  // Where the next page starts, if there is one.
  std::optional<rpc::PageKey> next;
  // Of all matches, at the same instant.
  std::vector<v1::Total> totals;
};

// One owner's payments, on one connection. No query can reach another owner's: they are NOT_FOUND.
class PaymentStore {
 public:
  PaymentStore(postgres::Connection& connection, auth::Owner owner)
      : connection_(connection), owner_(std::move(owner)) {}

  // The payment that `request_id` made, if any. ALREADY_EXISTS if it asked for something else.
  absl::StatusOr<std::optional<v1::Payment>> FindRepeat(const std::string& request_id,
                                                        const NewPayment& payment);

  // Of several that race under one `request_id`, one inserts and the rest are repeats.
  absl::StatusOr<v1::Payment> Create(const std::optional<std::string>& request_id,
                                     const NewPayment& payment);

  absl::StatusOr<v1::Payment> Get(const std::string& id);

  // In the order in which they last changed.
  absl::StatusOr<std::vector<v1::Payment>> GetAll(const std::vector<std::string>& ids);

  absl::StatusOr<v1::Payment> Update(const std::string& id, const v1::UpdatePaymentRequest& change);
  absl::StatusOr<v1::Payment> SetDeleted(const std::string& id, bool deleted);

  absl::StatusOr<Page> List(const Filter& filter, const std::optional<rpc::PageKey>& after,
                            int size);

  // The totals read every match, so their cost grows with the account.
  absl::StatusOr<Page> FirstPageWithTotals(const Filter& filter, int size);

 private:
  absl::StatusOr<v1::Payment> Lock(const std::string& id);
  absl::StatusOr<std::vector<v1::Total>> Totals(const Filter& filter);

  postgres::Connection& connection_;
  auth::Owner owner_;
};

}  // namespace gridworks::payments
