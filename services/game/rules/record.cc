#include "services/game/rules/record.h"

#include "google/protobuf/util/time_util.h"
#include "services/game/rules/match_clock.h"
#include "services/game/rules/player_name.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::game {
namespace {

void ShowPerson(const Record& game, Seat seat, v1::Side& side) {
  const auto player = game.players.find(seat);
  if (player == game.players.end()) return side.set_left(side.seated());
  const auto login = game.logins.find(seat);
  side.set_player_name(PlayerName(
      {.owner = player->second, .login = login == game.logins.end() ? "" : login->second}));
}

}  // namespace

absl::StatusOr<Seat> Record::SeatOf(const auth::Owner& owner) const {
  for (const auto& [seat, player] : players) {
    if (player == owner) return seat;
  }
  if (rules->AllowsSpectators(state)) return kSpectator;
  return GameNotFound();
}

absl::StatusOr<Seat> Record::PlayersSeat(const auth::Owner& owner) const {
  ASSIGN_OR_RETURN(const Seat seat, SeatOf(owner));
  if (seat != kSpectator) return seat;
  return WithReason(
      absl::PermissionDeniedError(
          state.has_room() ? "you are a member of this room: only its owner can do that"
                           : "you are watching this match: only its players can do that"),
      "SPECTATOR");
}

absl::StatusOr<v1::Game> Record::ViewFor(const auth::Owner& viewer) const {
  ASSIGN_OR_RETURN(const Seat seat, SeatOf(viewer));
  using google::protobuf::util::TimeUtil;
  v1::Game game;
  game.set_id(id);
  game.set_version(version);
  *game.mutable_create_time() = TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(create_time));
  *game.mutable_update_time() = TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(update_time));
  rules->Show(state, seat, now, game);
  if (!game.has_match()) return game;
  v1::Match& match = *game.mutable_match();
  ShowPerson(*this, v1::SEAT_FIRST, *match.mutable_first());
  if (match.opponent() == v1::OPPONENT_FRIEND) {
    ShowPerson(*this, v1::SEAT_SECOND, *match.mutable_second());
    ShowClock(state.match(), Waited(), now, match);
  }
  return game;
}

absl::Duration Record::Waited() const {
  return game::Waited(state.match(), update_time, {.time = now, .downtime = downtime});
}

std::optional<absl::Duration> Record::TimeLeft() const {
  return TimeToMove(state.match(), Waited());
}

bool Record::TimeOutIfLate() {
  const std::optional<absl::Duration> left = TimeLeft();
  if (!left || *left > absl::ZeroDuration()) return false;
  TimeOut(*state.mutable_match());
  return true;
}

void Record::Stamp() {
  if (state.has_match()) {
    CarryWait(update_time, {.time = now, .downtime = downtime}, *state.mutable_match());
    if (hint_seen) state.mutable_match()->set_hinted(true);
  }
  update_time = now;
}

absl::Status GameNotFound() {
  return WithReason(
      absl::NotFoundError(
          "no game of yours has this game_id: it may have been deleted, or have expired"),
      "GAME_NOT_FOUND");
}

}  // namespace gridworks::game
