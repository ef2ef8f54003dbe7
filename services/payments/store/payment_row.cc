#include "services/payments/store/payment_row.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::payments {

v1::Payment ToPayment(const postgres::Row& row) {
  v1::Payment payment;
  payment.set_id(row.Text("id"));
  payment.set_name(row.Text("name"));
  payment.set_amount(row.Text("amount"));
  payment.set_currency_code(row.Text("currency_code"));
  payment.set_paid_date(row.Text("paid_date"));
  payment.set_change_count(static_cast<int>(row.Integer("change_count")));
  payment.set_etag(absl::StrCat(row.Text("id").substr(0, 8), "-", payment.change_count()));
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

std::vector<v1::Payment> ToPayments(const postgres::Rows& rows) {
  std::vector<v1::Payment> payments;
  payments.reserve(rows.size());
  for (const postgres::Row& row : rows) payments.push_back(ToPayment(row));
  return payments;
}

}  // namespace gridworks::payments
