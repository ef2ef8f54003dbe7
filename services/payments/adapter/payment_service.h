#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gridworks/payments/v1/payments.pb.h"
#include "services/payments/adapter/payment_feed.h"
#include "services/payments/rules/payment.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/postgres/database.h"
#include "services/platform/rpc/channel.h"
#include "services/platform/rpc/router.h"

namespace gridworks::payments {

// PaymentService, as proto/gridworks/payments/v1 describes it.
class PaymentService {
 public:
  PaymentService(postgres::Database& database, rpc::Channel& grid, KeyRing token_keys,
                 Metrics& metrics);

  rpc::Router Routes();

 private:
  using Context = rpc::CallContext;

  // A CreatePayment call on its way: look for a repeat, have the seal checked, insert.
  struct Creation {
    Context context;
    std::optional<std::string> request_id;
    NewPayment payment;
    rpc::Reply<v1::Payment> reply;
  };

  absl::Status Create(const Context& context, const v1::CreatePaymentRequest& request,
                      rpc::Reply<v1::CreatePaymentResponse> reply);
  void VerifyThenInsert(const std::shared_ptr<const Creation>& creation);

  absl::Status List(const Context& context, const v1::ListPaymentsRequest& request,
                    rpc::Reply<v1::ListPaymentsResponse> reply);
  absl::Status Get(const Context& context, const v1::GetPaymentRequest& request,
                   rpc::Reply<v1::GetPaymentResponse> reply);
  absl::Status Update(const Context& context, const v1::UpdatePaymentRequest& request,
                      rpc::Reply<v1::UpdatePaymentResponse> reply);
  absl::Status Delete(const Context& context, const v1::DeletePaymentRequest& request,
                      rpc::Reply<v1::DeletePaymentResponse> reply);
  absl::Status Undelete(const Context& context, const v1::UndeletePaymentRequest& request,
                        rpc::Reply<v1::UndeletePaymentResponse> reply);
  absl::StatusOr<std::unique_ptr<rpc::Handler>> Watch(const Context& context,
                                                      const v1::WatchPaymentsRequest& request,
                                                      rpc::Responder& responder);

  // Runs `work(PaymentStore&)` on the caller's payments, off the loop, and then `done(result)`.
  template <typename Work, typename Done>
  void WithStore(const Context& context, Work work, Done done);

  postgres::Database& database_;
  rpc::UnaryClient grid_;
  KeyRing token_keys_;
  PaymentFeed feed_;
};

}  // namespace gridworks::payments
