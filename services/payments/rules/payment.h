#pragma once

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gridworks/payments/v1/payments.pb.h"
#include "services/payments/rules/money.h"

namespace gridworks::payments {

// What a payment is called.
class Name {
 public:
  static constexpr size_t kMaxLength = 200;

  // Trims, and otherwise keeps the text as typed.
  static absl::StatusOr<Name> Parse(absl::string_view text);

  const std::string& text() const { return text_; }

  // What a search compares with. ICU folds it here, so that no database locale has a say.
  std::string SearchKey() const;

 private:
  explicit Name(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

// What is to be found inside a Name::SearchKey().
absl::StatusOr<std::string> ParseQuery(absl::string_view text);

// The part of a payment that its owner may correct.
struct Details {
  Name name;
  Amount amount;
};

// A payment that is in order, except that its seal has yet to be checked.
struct NewPayment {
  static absl::StatusOr<NewPayment> Parse(const v1::CreatePaymentRequest& request);

  // Equal for two requests exactly when they ask for the same payment. It is stored, and outlives
  // corrections, so the formula can never change.
  std::string Fingerprint() const;

  Details details;
  grid::v1::Grid grid;
};

// `payment`'s details with the changes that `request` asks for.
absl::StatusOr<Details> Correct(const v1::Payment& payment,
                                const v1::UpdatePaymentRequest& request);

}  // namespace gridworks::payments
