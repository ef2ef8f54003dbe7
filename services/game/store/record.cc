#include "services/game/store/record.h"

#include "services/platform/base/status_macros.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::game {

absl::StatusOr<Seat> Record::SeatOf(const auth::Owner& owner) const {
  for (const auto& [seat, player] : players) {
    if (player == owner) return seat;
  }
  if (rules->AllowsSpectators(state)) return kSpectator;
  return GameNotFound();
}

absl::StatusOr<v1::Game> Record::ViewFor(const auth::Owner& viewer) const {
  ASSIGN_OR_RETURN(const Seat seat, SeatOf(viewer));
  v1::Game game;
  game.set_id(id);
  game.set_version(version);
  *game.mutable_create_time() = rpc::ToProto(create_time);
  *game.mutable_update_time() = rpc::ToProto(update_time);
  rules->Show(state, seat, now, game);
  return game;
}

absl::Status GameNotFound() {
  return absl::NotFoundError(
      "no game of yours has this game_id: it may have been deleted, or have expired");
}

}  // namespace gridworks::game
