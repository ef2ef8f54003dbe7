#include "services/payments/adapter/payment_service.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "services/payments/store/payment_store.h"
#include "services/platform/rpc/fields.h"

namespace gridworks::payments {
namespace {

constexpr std::chrono::seconds kVerifyTimeout{4};

// Answers with a response whose one field is a payment.
template <typename Response>
rpc::Reply<v1::Payment> WithPayment(rpc::Reply<Response> reply) {
  return [reply = std::move(reply)](absl::StatusOr<v1::Payment> payment) {
    if (!payment.ok()) return reply(payment.status());
    Response response;
    *response.mutable_payment() = *std::move(payment);
    reply(std::move(response));
  };
}

// Stored times are whole microseconds, so rounding a bound up changes no comparison with them.
absl::StatusOr<absl::Time> ParseBound(const google::protobuf::Timestamp& bound,
                                      absl::string_view field) {
  ASSIGN_OR_RETURN(const absl::Time time, rpc::FromProto(bound, field));
  return absl::FromUnixMicros(absl::ToUnixMicros(time + absl::Nanoseconds(999)));
}

absl::StatusOr<Filter> ParseFilter(const v1::ListPaymentsRequest& request) {
  Filter filter{.deleted = request.deleted_only()};
  ASSIGN_OR_RETURN(filter.search_key, ParseQuery(request.query()));
  if (request.has_start_time()) {
    ASSIGN_OR_RETURN(filter.start_time, ParseBound(request.start_time(), "start_time"));
  }
  if (request.has_end_time()) {
    ASSIGN_OR_RETURN(filter.end_time, ParseBound(request.end_time(), "end_time"));
  }
  if (filter.start_time && filter.end_time && *filter.end_time < *filter.start_time) {
    return rpc::BadField("end_time", "must not be before start_time");
  }
  return filter;
}

// What a page token is tied to.
std::string ListName(const auth::Owner& owner, const Filter& filter) {
  const auto bound = [](std::optional<absl::Time> time) {
    return time ? absl::StrCat(absl::ToUnixMicros(*time)) : "-";
  };
  return absl::StrCat(filter.deleted ? "deleted " : "", "payments ", owner.id(), " ",
                      bound(filter.start_time), " ", bound(filter.end_time), " ",
                      filter.search_key);
}

}  // namespace

PaymentService::PaymentService(postgres::Database& database, rpc::Channel& grid, KeyRing token_keys,
                               Metrics& metrics)
    : database_(database),
      grid_(grid),
      token_keys_(std::move(token_keys)),
      feed_(database, metrics) {}

rpc::Router PaymentService::Routes() {
  rpc::Router router(rpc::Access::Users(token_keys_));
  router.Unary(this, &PaymentService::Create);
  router.Unary(this, &PaymentService::List);
  router.Unary(this, &PaymentService::Get);
  router.Unary(this, &PaymentService::Update);
  router.Unary(this, &PaymentService::Delete);
  router.Unary(this, &PaymentService::Undelete);
  router.ServerStream(this, &PaymentService::Watch);
  return router;
}

template <typename Work, typename Done>
void PaymentService::WithStore(const Context& context, Work work, Done done) {
  database_.Run(
      [owner = context.caller().owner, work = std::move(work)](postgres::Connection& connection) {
        PaymentStore store(connection, owner);
        return work(store);
      },
      std::move(done));
}

absl::Status PaymentService::Create(const Context& context, const v1::CreatePaymentRequest& request,
                                    rpc::Reply<v1::CreatePaymentResponse> reply) {
  ASSIGN_OR_RETURN(NewPayment payment, NewPayment::Parse(request));
  ASSIGN_OR_RETURN(auto request_id, rpc::ParseRequestId(request.request_id()));
  const auto creation = std::make_shared<const Creation>(
      Creation{context, std::move(request_id), std::move(payment), WithPayment(std::move(reply))});
  if (!creation->request_id) {
    VerifyThenInsert(creation);
    return absl::OkStatus();
  }
  // A retry must succeed even if the grid service is down, or its seal's key has been retired.
  WithStore(
      context,
      [creation](PaymentStore& store) {
        return store.FindRepeat(*creation->request_id, creation->payment);
      },
      [this, creation](const absl::StatusOr<std::optional<v1::Payment>>& repeat) {
        if (!repeat.ok()) return creation->reply(repeat.status());
        repeat->has_value() ? creation->reply(**repeat) : VerifyThenInsert(creation);
      });
  return absl::OkStatus();
}

void PaymentService::VerifyThenInsert(const std::shared_ptr<const Creation>& creation) {
  grid::v1::VerifyGridRequest request;
  *request.mutable_grid() = creation->payment.grid;
  grid_.Invoke<grid::v1::VerifyGridResponse>(
      request, {.request_id = creation->context.request_id, .timeout = kVerifyTimeout},
      [this, creation](const absl::StatusOr<grid::v1::VerifyGridResponse>& verdict) {
        if (!verdict.ok()) {
          return creation->reply(absl::UnavailableError(
              "the grid service is not answering, so nothing was saved; try again in a moment"));
        }
        if (!verdict->valid()) {
          return creation->reply(rpc::BadField(
              "grid", "its seal does not match; send a grid from GridService exactly as it came"));
        }
        WithStore(
            creation->context,
            [creation](PaymentStore& store) {
              return store.Create(creation->request_id, creation->payment);
            },
            creation->reply);
      });
}

absl::Status PaymentService::List(const Context& context, const v1::ListPaymentsRequest& request,
                                  rpc::Reply<v1::ListPaymentsResponse> reply) {
  ASSIGN_OR_RETURN(const int size, rpc::ParsePageSize(request.page_size()));
  ASSIGN_OR_RETURN(const Filter filter, ParseFilter(request));
  const std::string list = ListName(context.caller().owner, filter);
  ASSIGN_OR_RETURN(const auto after, rpc::ParsePageToken(token_keys_, list, request.page_token()));
  const auto read =
      [=, keys = token_keys_](PaymentStore& store) -> absl::StatusOr<v1::ListPaymentsResponse> {
    v1::ListPaymentsResponse response;
    ASSIGN_OR_RETURN(Page page, store.List(filter, after, size));
    for (v1::Payment& payment : page.payments) *response.add_payments() = std::move(payment);
    if (page.next) response.set_next_page_token(rpc::MakePageToken(keys, list, *page.next));
    response.mutable_totals()->Assign(page.totals.begin(), page.totals.end());
    return response;
  };
  WithStore(context, read, std::move(reply));
  return absl::OkStatus();
}

absl::Status PaymentService::Get(const Context& context, const v1::GetPaymentRequest& request,
                                 rpc::Reply<v1::GetPaymentResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, rpc::ParseId(request.payment_id(), "payment_id"));
  WithStore(
      context, [id](PaymentStore& store) { return store.Get(id); }, WithPayment(std::move(reply)));
  return absl::OkStatus();
}

absl::Status PaymentService::Update(const Context& context, const v1::UpdatePaymentRequest& request,
                                    rpc::Reply<v1::UpdatePaymentResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, rpc::ParseId(request.payment_id(), "payment_id"));
  if (!request.has_name() && !request.has_amount() && !request.has_currency_code()) {
    return absl::InvalidArgumentError("nothing to change: give name, amount or currency_code");
  }
  WithStore(
      context, [id, request](PaymentStore& store) { return store.Update(id, request); },
      WithPayment(std::move(reply)));
  return absl::OkStatus();
}

absl::Status PaymentService::Delete(const Context& context, const v1::DeletePaymentRequest& request,
                                    rpc::Reply<v1::DeletePaymentResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, rpc::ParseId(request.payment_id(), "payment_id"));
  WithStore(
      context, [id](PaymentStore& store) { return store.SetDeleted(id, true); },
      WithPayment(std::move(reply)));
  return absl::OkStatus();
}

absl::Status PaymentService::Undelete(const Context& context,
                                      const v1::UndeletePaymentRequest& request,
                                      rpc::Reply<v1::UndeletePaymentResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, rpc::ParseId(request.payment_id(), "payment_id"));
  WithStore(
      context, [id](PaymentStore& store) { return store.SetDeleted(id, false); },
      WithPayment(std::move(reply)));
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<rpc::Handler>> PaymentService::Watch(
    const Context& context, const v1::WatchPaymentsRequest& /*request*/,
    rpc::Responder& responder) {
  return feed_.Watch(context.caller().owner, responder);
}

}  // namespace gridworks::payments
