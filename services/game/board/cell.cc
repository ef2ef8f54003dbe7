#include "services/game/board/cell.h"

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "services/game/board/quote.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/text.h"

namespace gridworks::game {
namespace {

absl::Status NotACell(absl::string_view field, absl::string_view text) {
  return BadFieldSaying(
      field, absl::StrCat(field, " must be a row letter and a column number, from A1 to J10, not ",
                          Quote(text)));
}

}  // namespace

absl::StatusOr<Cell> ParseCell(absl::string_view field, absl::string_view text) {
  const std::optional<std::string> folded = FoldCase(Trim(text), kMaxWordBytes);
  if (!folded) return NotACell(field, text);
  const std::string& name = *folded;
  if (name.empty()) {
    return BadFieldSaying(field, absl::StrCat(field, " is missing: give one from A1 to J10"));
  }
  const absl::string_view digits = Trim(absl::string_view(name).substr(1));
  int number = 0;
  if (!absl::ascii_isalpha(name[0]) || digits.empty() || !absl::ascii_isdigit(digits[0]) ||
      !absl::SimpleAtoi(digits, &number)) {
    return NotACell(field, text);
  }
  const int row = name[0] - 'a';
  if (row >= kBoardSide || number < 1 || number > kBoardSide) {
    return BadFieldSaying(field, absl::StrCat(field, " ", Quote(text),
                                              " is off the board, which runs from A1 to J10"));
  }
  return CellAt(row, number - 1);
}

std::string CellName(Cell cell) {
  return absl::StrFormat("%c%d", 'A' + RowOf(cell), ColumnOf(cell) + 1);
}

}  // namespace gridworks::game
