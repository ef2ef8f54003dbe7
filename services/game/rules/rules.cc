#include "services/game/rules/rules.h"

#include "absl/strings/str_cat.h"
#include "services/platform/base/errors.h"

namespace gridworks::game {

absl::Status NotAMoveOf(absl::string_view game, absl::string_view moves,
                        const v1::PlayMoveRequest& move) {
  const auto* field = v1::PlayMoveRequest::descriptor()->FindFieldByNumber(move.move_case());
  if (field == nullptr) {
    return BadFieldSaying("move", absl::StrCat("the move is missing: ", game, " takes ", moves));
  }
  return BadFieldSaying(
      field->name(),
      absl::StrCat(field->name(), " is a move of another kind of game: ", game, " takes ", moves));
}

}  // namespace gridworks::game
