#include "services/game/rules/kinds.h"

#include <map>
#include <set>
#include <string>

#include "tests/services/game/refusals.h"
#include "tests/services/game/rules/table.h"

namespace gridworks::game {
namespace {

TEST(KindsTest, EachRefusesAMissingMoveAndTheMovesOfOthers) {
  const std::map<std::string, std::set<std::string>> foreign_moves = {
      {"sequence {}",
       {"cycle", "place_fleet", "fire", "resign", "withdraw_fleet", "restore_board"}},
      {"room {}", {"toggle", "reset", "fire"}},
      {"marker_board {}", {"toggle", "fire", "resign", "withdraw_fleet"}},
      {"match { opponent: OPPONENT_FRIEND }", {"toggle", "cycle", "reset", "restore_board"}}};
  for (const auto& [creation, moves] : foreign_moves) {
    Table table(creation);
    EXPECT_THAT(table.Play(""), IsRefusal(kInvalid, "the move is missing"));
    for (const std::string& move : moves) {
      EXPECT_THAT(table.Play(move + " {}"), IsRefusal(kInvalid, move + " is a move of another"));
    }
  }
}

TEST(KindsTest, ARequestMustNameOne) {
  EXPECT_THAT(KindOf(v1::CreateGameRequest()).status(),
              IsRefusal(kInvalid, "sequence, marker_board, match"));
}

TEST(KindsTest, AMoveKeepsWhatALaterReleaseStored) {
  // A sequence whose field 15, which no release has yet, is 42.
  const std::string unknown_field = {15 << 3, 42};
  Table table("sequence {}");
  ASSERT_TRUE(table.state.mutable_sequence()->ParseFromString(unknown_field));
  ASSERT_TRUE(table.Play("toggle { square: 1 }").ok());
  EXPECT_THAT(table.state.SerializeAsString(), testing::EndsWith(unknown_field));
}

}  // namespace
}  // namespace gridworks::game
