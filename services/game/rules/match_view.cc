#include "services/game/rules/match_view.h"

#include "services/game/rules/match_progress.h"
#include "services/game/rules/ships.h"

namespace gridworks::game {
namespace {

v1::Side ViewSide(const stored::Match::Side& side, bool seated, bool reveal_fleet) {
  v1::Side view;
  view.set_seated(seated);
  view.set_placed(side.has_fleet());
  if (!side.has_fleet()) return view;

  const Fleet fleet = LoadFleet(side.fleet());
  Waters waters(fleet);
  for (const Cell cell : side.shots()) {
    const Answer answer = waters.Fire(cell);
    v1::Shot& shot = *view.add_shots();
    shot.set_cell(CellName(cell));
    if (answer.sunk_ship) {
      shot.set_result(v1::Shot::RESULT_SUNK);
      *shot.mutable_ship() = ShowShip(fleet, *answer.sunk_ship, /*sunk=*/true);
    } else {
      shot.set_result(answer.hit ? v1::Shot::RESULT_HIT : v1::Shot::RESULT_MISS);
    }
  }
  for (int ship = 0; ship < kShipCount; ++ship) {
    const bool sunk = waters.sightings().sunk[ship];
    if (sunk || reveal_fleet) *view.add_ships() = ShowShip(fleet, ship, sunk);
  }
  return view;
}

}  // namespace

v1::Match ViewMatch(const stored::Match& match, Seat viewer) {
  const Progress progress = ProgressOf(match);
  const bool over = progress.phase == v1::Match::PHASE_OVER;

  v1::Match view;
  view.set_phase(progress.phase);
  view.set_opponent(static_cast<v1::Opponent>(match.opponent()));
  view.set_your_seat(viewer);
  view.set_turn(progress.turn);
  view.set_winner(progress.winner);
  view.set_ending(progress.ending);
  *view.mutable_first() =
      ViewSide(match.first(), /*seated=*/true, over || viewer == v1::SEAT_FIRST);
  *view.mutable_second() =
      ViewSide(match.second(), match.second_seat_taken(), over || viewer == v1::SEAT_SECOND);
  view.set_joinable(viewer == kSpectator && !over && !match.second_seat_taken());
  view.set_rematch_game_id(match.rematch_game_id());
  view.set_hinted(match.hinted());
  view.set_shared(match.shared());
  return view;
}

}  // namespace gridworks::game
