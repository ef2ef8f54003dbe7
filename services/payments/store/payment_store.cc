#include "services/payments/store/payment_store.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::payments {
namespace {

using postgres::Row;
using postgres::Rows;

// In every statement $1 is the owner.

constexpr absl::string_view kFindRequest =
    "SELECT * FROM payments.payments WHERE owner = $1 AND request_id = $2";

constexpr absl::string_view kInsert = R"sql(
  INSERT INTO payments.payments (
    owner, request_id, request_fingerprint, name, search_key, amount, currency_code,
    grid_rows, grid_code, grid_time, grid_bias, grid_seal)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
  ON CONFLICT (owner, request_id) DO NOTHING
  RETURNING *)sql";

constexpr absl::string_view kGet = "SELECT * FROM payments.payments WHERE owner = $1 AND id = $2";

constexpr absl::string_view kGetAll =
    "SELECT * FROM payments.payments WHERE owner = $1 AND id = ANY ($2) ORDER BY update_time";

// A payment's update_time only grows, so that a client can tell which of two copies is newer.
constexpr absl::string_view kUpdate = R"sql(
  UPDATE payments.payments
  SET name = $3, search_key = $4, amount = $5, currency_code = $6,
      update_time = greatest(now(), update_time + '1 microsecond')
  WHERE owner = $1 AND id = $2
  RETURNING *)sql";

constexpr absl::string_view kSetDeleted = R"sql(
  UPDATE payments.payments
  SET delete_time = CASE WHEN $3 THEN now() END,
      update_time = greatest(now(), update_time + '1 microsecond')
  WHERE owner = $1 AND id = $2
  RETURNING *)sql";

// Statements are planned with their parameters known, so the conditions that are not in use fold
// away. Unlike LIKE, strpos gives no character a special meaning.
constexpr absl::string_view kMatching = R"sql(
  FROM payments.payments
  WHERE owner = $1 AND (delete_time IS NOT NULL) = $5
    AND ($2::text = '' OR strpos(search_key, $2) > 0)
    AND ($3::timestamptz IS NULL OR create_time >= $3)
    AND ($4::timestamptz IS NULL OR create_time < $4))sql";

constexpr absl::string_view kOnePage = R"sql(
    AND ($6::timestamptz IS NULL OR (create_time, id) < ($6, $7::uuid))
  ORDER BY create_time DESC, id DESC
  LIMIT $8)sql";

v1::Payment ToPayment(const Row& row) {
  v1::Payment payment;
  payment.set_id(row.Text("id"));
  payment.set_name(row.Text("name"));
  payment.set_amount(row.Text("amount"));
  payment.set_currency_code(row.Text("currency_code"));
  *payment.mutable_create_time() = rpc::ToProto(row.Time("create_time"));
  *payment.mutable_update_time() = rpc::ToProto(row.Time("update_time"));
  if (!row.IsNull("delete_time")) {
    *payment.mutable_delete_time() = rpc::ToProto(row.Time("delete_time"));
  }
  grid::v1::Grid& grid = *payment.mutable_grid();
  for (const absl::string_view line : absl::StrSplit(row.Text("grid_rows"), '\n')) {
    grid.add_rows(std::string(line));
  }
  grid.set_code(row.Text("grid_code"));
  *grid.mutable_generate_time() = rpc::ToProto(row.Time("grid_time"));
  grid.set_bias(row.Text("grid_bias"));
  grid.set_seal(row.Text("grid_seal"));
  return payment;
}

std::vector<v1::Payment> ToPayments(const Rows& rows) {
  std::vector<v1::Payment> payments;
  payments.reserve(rows.size());
  for (const Row& row : rows) payments.push_back(ToPayment(row));
  return payments;
}

absl::StatusOr<v1::Payment> OnePayment(const absl::StatusOr<Rows>& rows) {
  RETURN_IF_ERROR(rows.status());
  if (rows->empty()) return absl::NotFoundError("payment_id: you have no payment with this id");
  return ToPayment(rows->front());
}

}  // namespace

absl::StatusOr<std::optional<v1::Payment>> PaymentStore::FindRepeat(const std::string& request_id,
                                                                    const NewPayment& payment) {
  ASSIGN_OR_RETURN(const Rows rows, connection_.Query(kFindRequest, {owner_.id(), request_id}));
  if (rows.empty()) return std::nullopt;
  if (rows.front().Text("request_fingerprint") != payment.Fingerprint()) {
    return absl::AlreadyExistsError("request_id: was used for another payment; choose a new one");
  }
  return ToPayment(rows.front());
}

absl::StatusOr<v1::Payment> PaymentStore::Create(const std::optional<std::string>& request_id,
                                                 const NewPayment& payment) {
  const auto& [name, amount] = payment.details;
  const grid::v1::Grid& grid = payment.grid;
  ASSIGN_OR_RETURN(const absl::Time grid_time,
                   rpc::FromProto(grid.generate_time(), "grid.generate_time"));
  ASSIGN_OR_RETURN(
      const Rows inserted,
      connection_.Query(
          kInsert, {owner_.id(), request_id, payment.Fingerprint(), name.text(), name.SearchKey(),
                    amount.ToString(), amount.currency().code(), absl::StrJoin(grid.rows(), "\n"),
                    grid.code(), grid_time, grid.bias(), grid.seal()}));
  if (!inserted.empty()) return ToPayment(inserted.front());
  // The conflict waited for the winner's commit, and rows are never removed: it is there.
  ASSIGN_OR_RETURN(std::optional<v1::Payment> winner, FindRepeat(request_id.value(), payment));
  return std::move(winner).value();
}

absl::StatusOr<v1::Payment> PaymentStore::Get(const std::string& id) {
  return OnePayment(connection_.Query(kGet, {owner_.id(), id}));
}

absl::StatusOr<std::vector<v1::Payment>> PaymentStore::GetAll(const std::vector<std::string>& ids) {
  ASSIGN_OR_RETURN(const Rows rows, connection_.Query(kGetAll, {owner_.id(), ids}));
  return ToPayments(rows);
}

absl::StatusOr<v1::Payment> PaymentStore::Update(const std::string& id,
                                                 const v1::UpdatePaymentRequest& change) {
  return Transact(connection_, [&]() -> absl::StatusOr<v1::Payment> {
    ASSIGN_OR_RETURN(const v1::Payment current, Lock(id));
    ASSIGN_OR_RETURN(const Details details, Correct(current, change));
    const auto& [name, amount] = details;
    return OnePayment(connection_.Query(kUpdate, {owner_.id(), id, name.text(), name.SearchKey(),
                                                  amount.ToString(), amount.currency().code()}));
  });
}

absl::StatusOr<v1::Payment> PaymentStore::SetDeleted(const std::string& id, bool deleted) {
  return Transact(connection_, [&]() -> absl::StatusOr<v1::Payment> {
    ASSIGN_OR_RETURN(v1::Payment current, Lock(id));
    if (current.has_delete_time() == deleted) return current;
    return OnePayment(connection_.Query(kSetDeleted, {owner_.id(), id, deleted}));
  });
}

absl::StatusOr<Page> PaymentStore::FirstPageWithTotals(const Filter& filter, int size) {
  const auto read = [&]() -> absl::StatusOr<Page> {
    ASSIGN_OR_RETURN(Page page, List(filter, std::nullopt, size));
    ASSIGN_OR_RETURN(page.totals, Totals(filter));
    return page;
  };
  return Transact(connection_, read, postgres::Connection::Mode::kSnapshot);
}

absl::StatusOr<v1::Payment> PaymentStore::Lock(const std::string& id) {
  return OnePayment(connection_.Query(absl::StrCat(kGet, " FOR UPDATE"), {owner_.id(), id}));
}

absl::StatusOr<Page> PaymentStore::List(const Filter& filter,
                                        const std::optional<rpc::PageKey>& after, int size) {
  const auto time = after ? std::optional(after->time) : std::nullopt;
  const auto id = after ? std::optional(after->id) : std::nullopt;
  // One row more than is wanted tells whether another page follows.
  ASSIGN_OR_RETURN(Rows rows,
                   connection_.Query(absl::StrCat("SELECT *", kMatching, kOnePage),
                                     {owner_.id(), filter.search_key, filter.start_time,
                                      filter.end_time, filter.deleted, time, id, size + 1}));
  Page page;
  if (std::ssize(rows) > size) {
    rows.pop_back();
    page.next = {.time = rows.back().Time("create_time"), .id = rows.back().Text("id")};
  }
  page.payments = ToPayments(rows);
  return page;
}

absl::StatusOr<std::vector<v1::Total>> PaymentStore::Totals(const Filter& filter) {
  const std::string sql = absl::StrCat("SELECT currency_code, sum(amount) AS amount", kMatching,
                                       " GROUP BY currency_code ORDER BY currency_code");
  ASSIGN_OR_RETURN(const Rows rows,
                   connection_.Query(sql, {owner_.id(), filter.search_key, filter.start_time,
                                           filter.end_time, filter.deleted}));
  std::vector<v1::Total> totals;
  for (const Row& row : rows) {
    v1::Total& total = totals.emplace_back();
    total.set_currency_code(row.Text("currency_code"));
    total.set_amount(row.Text("amount"));
  }
  return totals;
}

}  // namespace gridworks::payments
