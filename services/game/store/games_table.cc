#include "services/game/store/games_table.h"

#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/game/rules/kinds.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::game {
namespace {

constexpr absl::string_view kSelectRecord = R"sql(
  SELECT id, version, state, create_time, update_time, clock_timestamp() AS now,
         (SELECT owner FROM game.players WHERE game_id = id AND seat = 1) AS first_owner,
         (SELECT owner FROM game.players WHERE game_id = id AND seat = 2) AS second_owner
)sql";

constexpr absl::string_view kById = "FROM game.games WHERE id = $1";

constexpr absl::string_view kOfKindByIds = "FROM game.games WHERE id = ANY ($1) AND kind = $2";

constexpr absl::string_view kByOwner = R"sql(
  , list_time
  FROM game.players JOIN game.games ON id = game_id
  WHERE owner = $1 AND $2::integer IN (0, kind)
    AND ($3::timestamptz IS NULL OR (list_time, game_id) < ($3, $4::uuid))
  ORDER BY list_time DESC, game_id DESC
  LIMIT $5
)sql";

constexpr absl::string_view kLock =
    "SELECT id FROM game.games WHERE id = ANY ($1) ORDER BY id FOR UPDATE";

constexpr absl::string_view kInsert =
    "INSERT INTO game.games (kind, state) VALUES ($1, $2) RETURNING id";

constexpr absl::string_view kSave = R"sql(
  WITH saved AS (UPDATE game.games SET version = $2, state = $3, update_time = $4 WHERE id = $1)
  INSERT INTO game.announcements VALUES ($1::uuid)
)sql";

constexpr absl::string_view kErase = R"sql(
  WITH erased AS (DELETE FROM game.games WHERE id = $1)
  INSERT INTO game.announcements VALUES ($1::uuid)
)sql";

absl::StatusOr<Record> ToRecord(const postgres::Row& row) {
  Record game{.id = row.Text("id"),
              .version = static_cast<int>(row.Integer("version")),
              .create_time = row.Time("create_time"),
              .update_time = row.Time("update_time"),
              .now = row.Time("now")};
  if (!game.state.ParseFromString(row.Binary("state"))) {
    return absl::DataLossError(absl::StrCat("the stored state of game ", game.id, " is damaged"));
  }
  ASSIGN_OR_RETURN(const Kind kind, KindOf(game.state));
  game.rules = kind.rules;
  for (const auto& [seat, column] :
       {std::pair(v1::SEAT_FIRST, "first_owner"), std::pair(v1::SEAT_SECOND, "second_owner")}) {
    if (row.IsNull(column)) continue;
    if (auto owner = auth::Owner::Parse(row.Text(column))) game.players.emplace(seat, *owner);
  }
  return game;
}

}  // namespace

absl::StatusOr<Record> ReadGame(postgres::Connection& db, const std::string& id) {
  ASSIGN_OR_RETURN(const postgres::Rows rows, db.Query(absl::StrCat(kSelectRecord, kById), {id}));
  if (rows.empty()) return GameNotFound();
  return ToRecord(rows.front());
}

absl::StatusOr<std::vector<Record>> ReadRooms(postgres::Connection& db,
                                              const std::vector<std::string>& ids) {
  std::vector<Record> rooms;
  if (ids.empty()) return rooms;
  ASSIGN_OR_RETURN(const postgres::Rows rows,
                   db.Query(absl::StrCat(kSelectRecord, kOfKindByIds), {ids, v1::GAME_KIND_ROOM}));
  for (const postgres::Row& row : rows) {
    // One damaged room must not stop all the others.
    if (absl::StatusOr<Record> room = ToRecord(row); room.ok()) rooms.push_back(*std::move(room));
  }
  return rooms;
}

absl::Status LockGames(postgres::Connection& db, const std::vector<std::string>& ids) {
  return db.Query(kLock, {ids}).status();
}

absl::StatusOr<Record> LockGame(postgres::Connection& db, const std::string& id) {
  // Two statements, because one that waited for the lock would see the seats from before the wait.
  RETURN_IF_ERROR(LockGames(db, {id}));
  return ReadGame(db, id);
}

absl::StatusOr<std::string> InsertGame(postgres::Connection& db, const stored::State& state) {
  ASSIGN_OR_RETURN(const Kind kind, KindOf(state));
  ASSIGN_OR_RETURN(const postgres::Rows rows,
                   db.Query(kInsert, {kind.id, postgres::Bytes{state.SerializeAsString()}}));
  return rows.front().Text("id");
}

absl::Status SaveGame(postgres::Connection& db, Record& game) {
  ++game.version;
  game.update_time = game.now;
  const std::string state = game.state.SerializeAsString();
  return db.Query(kSave, {game.id, game.version, postgres::Bytes{state}, game.update_time})
      .status();
}

absl::Status EraseGame(postgres::Connection& db, const std::string& id) {
  return db.Query(kErase, {id}).status();
}

absl::StatusOr<Page> ListGames(postgres::Connection& db, const ListQuery& query) {
  const std::optional<rpc::PageKey>& after = query.after;
  // One row more than a page tells whether another page follows.
  ASSIGN_OR_RETURN(
      postgres::Rows rows,
      db.Query(absl::StrCat(kSelectRecord, kByOwner),
               {query.owner.id(), query.kind, after ? std::optional(after->time) : std::nullopt,
                after ? std::optional(after->id) : std::nullopt, query.page_size + 1}));
  Page page;
  if (std::ssize(rows) > query.page_size) {
    rows.pop_back();
    page.next = rpc::PageKey{.time = rows.back().Time("list_time"), .id = rows.back().Text("id")};
  }
  for (const postgres::Row& row : rows) {
    absl::StatusOr<Record> game = ToRecord(row);
    // After a rollback, a later release's kind of game must not hide the others.
    if (absl::IsUnimplemented(game.status())) continue;
    RETURN_IF_ERROR(game.status());
    page.games.push_back(*std::move(game));
  }
  return page;
}

}  // namespace gridworks::game
