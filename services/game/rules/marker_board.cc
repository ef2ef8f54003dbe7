#include "services/game/rules/marker_board.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "absl/strings/str_join.h"
#include "services/game/rules/ships.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::game {
namespace {

constexpr char kEmpty = '.';
constexpr char kRed = 'R';
constexpr char kWhite = 'W';

void ClearPegs(stored::MarkerBoard& board) { board.set_pegs(std::string(kCellCount, kEmpty)); }

absl::Status SetUp(const google::protobuf::RepeatedPtrField<v1::Ship>& ships, Random& random,
                   stored::MarkerBoard& board) {
  ASSIGN_OR_RETURN(*board.mutable_fleet(), ChooseFleet(ships, random));
  ClearPegs(board);
  return absl::OkStatus();
}

char NextPeg(char peg) {
  if (peg == kEmpty) return kRed;
  return peg == kRed ? kWhite : kEmpty;
}

absl::Status Cycle(const v1::Cycle& cycle, stored::MarkerBoard& board) {
  ASSIGN_OR_RETURN(const Cell cell, ParseCell("cycle.cell", cycle.cell()));
  char& peg = board.mutable_pegs()->at(cell);
  peg = NextPeg(peg);
  return absl::OkStatus();
}

bool IsRowOfPegs(const std::string& row) {
  return std::ssize(row) == kBoardSide &&
         row.find_first_not_of({kEmpty, kRed, kWhite}) == std::string::npos;
}

absl::Status Restore(const v1::MarkerBoard& earlier, Random& random, stored::MarkerBoard& board) {
  if (earlier.rows_size() != kBoardSide || !std::ranges::all_of(earlier.rows(), IsRowOfPegs)) {
    return BadFieldSaying("restore_board.rows",
                          R"(restore_board.rows must be ten rows of ten, each of ".", "R" or "W")");
  }
  RETURN_IF_ERROR(SetUp(earlier.ships(), random, board));
  board.set_pegs(absl::StrJoin(earlier.rows(), ""));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<stored::State> MarkerBoardRules::Create(const v1::CreateGameRequest& request,
                                                       Random& random) const {
  stored::State state;
  RETURN_IF_ERROR(SetUp(request.marker_board().ships(), random, *state.mutable_marker_board()));
  return state;
}

absl::Status MarkerBoardRules::Play(const v1::PlayMoveRequest& move, const Turn& turn,
                                    stored::State& state) const {
  stored::MarkerBoard& board = *state.mutable_marker_board();
  switch (move.move_case()) {
    case v1::PlayMoveRequest::kCycle:
      return Cycle(move.cycle(), board);
    case v1::PlayMoveRequest::kPlaceFleet:
      return SetUp(move.place_fleet().ships(), turn.random, board);
    case v1::PlayMoveRequest::kRestoreBoard:
      return Restore(move.restore_board(), turn.random, board);
    case v1::PlayMoveRequest::kReset:
      ClearPegs(board);
      return absl::OkStatus();
    default:
      return NotAMoveOf("a marker board", "cycle, place_fleet, restore_board or reset", move);
  }
}

void MarkerBoardRules::Show(const stored::State& state, Seat /*viewer*/, absl::Time /*now*/,
                            v1::Game& game) const {
  const std::string& pegs = state.marker_board().pegs();
  v1::MarkerBoard& view = *game.mutable_marker_board();
  for (int row = 0; row < kBoardSide; ++row) view.add_rows(pegs.substr(CellAt(row, 0), kBoardSide));

  Bitboard red = 0;
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    if (pegs.at(cell) == kRed) red |= Bit(cell);
  }
  const Fleet fleet = LoadFleet(state.marker_board().fleet());
  for (int ship = 0; ship < kShipCount; ++ship) {
    *view.add_ships() = ShowShip(fleet, ship, /*sunk=*/Covers(red, fleet[ship].cells));
  }
}

}  // namespace gridworks::game
