#include "services/game/store/play.h"

#include "absl/strings/str_cat.h"
#include "services/game/store/games_table.h"
#include "services/game/store/limits.h"
#include "services/game/store/seats.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/postgres/transact.h"

namespace gridworks::game {
namespace {

constexpr absl::string_view kFindCreation =
    "SELECT game_id, request_digest FROM game.players WHERE owner = $1 AND request_id = $2";

constexpr absl::string_view kFindMove =
    "SELECT request_digest FROM game.moves WHERE game_id = $1 AND seat = $2 AND request_id = $3";

constexpr absl::string_view kRememberMove = R"sql(
  WITH forgotten AS (DELETE FROM game.moves WHERE game_id = $1 AND version <= $6)
  INSERT INTO game.moves (game_id, version, seat, request_id, request_digest)
  VALUES ($1, $2, $3, $4, $5)
)sql";

absl::StatusOr<bool> WasPlayed(postgres::Connection& db, const Record& game, Seat seat,
                               const std::optional<RequestKey>& request) {
  if (!request) return false;
  ASSIGN_OR_RETURN(const postgres::Rows rows, db.Query(kFindMove, {game.id, seat, request->id}));
  if (rows.empty()) return false;
  RETURN_IF_ERROR(request->CheckRepeats(rows.front().Text("request_digest")));
  return true;
}

absl::Status RememberMove(postgres::Connection& db, const Record& game, Seat seat,
                          const std::optional<RequestKey>& request) {
  if (!request) return absl::OkStatus();
  return db
      .Query(kRememberMove, {game.id, game.version, seat, request->id, request->digest,
                             game.version - kMoveIdsKept})
      .status();
}

absl::Status CheckVersion(const Record& game, const v1::PlayMoveRequest& move) {
  if (!move.has_expected_version() || move.expected_version() == game.version) {
    return absl::OkStatus();
  }
  return absl::AbortedError(absl::StrCat("expected_version is ", move.expected_version(),
                                         " but the game is at version ", game.version,
                                         ": read it again"));
}

}  // namespace

absl::StatusOr<Record> CreateGame(postgres::Connection& db, const auth::Owner& owner,
                                  const stored::State& state,
                                  const std::optional<RequestKey>& request) {
  return Transact(db, [&]() -> absl::StatusOr<Record> {
    RETURN_IF_ERROR(LockOwner(db, owner));
    if (request) {
      ASSIGN_OR_RETURN(const postgres::Rows rows,
                       db.Query(kFindCreation, {owner.id(), request->id}));
      if (!rows.empty()) {
        RETURN_IF_ERROR(request->CheckRepeats(rows.front().Text("request_digest")));
        return ReadGame(db, rows.front().Text("game_id"));
      }
    }
    ASSIGN_OR_RETURN(const std::string id, InsertGame(db, state));
    RETURN_IF_ERROR(TakeSeat(db, id, v1::SEAT_FIRST, owner, request));
    return ReadGame(db, id);
  });
}

absl::StatusOr<Record> PlayMove(postgres::Connection& db, const auth::Owner& owner,
                                const std::string& game_id, const v1::PlayMoveRequest& move,
                                const std::optional<RequestKey>& request, Random& random) {
  return Transact(db, [&]() -> absl::StatusOr<Record> {
    ASSIGN_OR_RETURN(Record game, LockGame(db, game_id));
    ASSIGN_OR_RETURN(const Seat seat, PlayersSeat(game, owner));
    // Before the version is checked, since a retry's own first try has made it stale.
    ASSIGN_OR_RETURN(const bool played, WasPlayed(db, game, seat, request));
    if (played) return game;

    RETURN_IF_ERROR(CheckVersion(game, move));
    RETURN_IF_ERROR(
        game.rules->Play(move, {.seat = seat, .now = game.now, .random = random}, game.state));
    RETURN_IF_ERROR(SaveGame(db, game));
    RETURN_IF_ERROR(RememberMove(db, game, seat, request));
    return game;
  });
}

absl::StatusOr<Record> DeleteGame(postgres::Connection& db, const auth::Owner& owner,
                                  const std::string& game_id) {
  return Transact(db, [&]() -> absl::StatusOr<Record> {
    ASSIGN_OR_RETURN(Record game, LockGame(db, game_id));
    ASSIGN_OR_RETURN(const Seat seat, game.SeatOf(owner));
    if (seat == kSpectator) return GameNotFound();
    Record before = game;
    RETURN_IF_ERROR(LeaveSeat(db, game, seat));
    return before;
  });
}

absl::StatusOr<Seat> PlayersSeat(const Record& game, const auth::Owner& owner) {
  ASSIGN_OR_RETURN(const Seat seat, game.SeatOf(owner));
  if (seat != kSpectator) return seat;
  return absl::PermissionDeniedError("you are watching this match: only its players can do that");
}

}  // namespace gridworks::game
