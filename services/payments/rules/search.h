#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/payments/rules/money.h"

namespace gridworks::payments {

// A `query`, taken apart. A payment matches if it has every word, in one way or another.
struct Search {
  struct Word {
    // Folded as a Name::SearchKey() is.
    std::string text;
    // The decimals that it may mean. "1,480" is either 1480 or 1.480.
    std::vector<std::string> amounts;
    std::optional<Currency> currency;
    // Whether it has the shape of a grid's code.
    bool may_be_code = false;
  };

  static absl::StatusOr<Search> Parse(absl::string_view query);

  // The whole query, folded.
  std::string key;
  std::vector<Word> words;
};

}  // namespace gridworks::payments
