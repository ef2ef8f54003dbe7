#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/game/rules/record.h"
#include "services/platform/postgres/migrations.h"
#include "services/platform/rpc/fields.h"

// Reading and writing whole games. Writes belong in a transaction that has locked the game.
//
// Every transaction takes its locks in one order, so that none deadlock: games (by id), then
// owners (by id), then the guests' total, then the lock of rooms.h.

namespace gridworks::game {

std::vector<postgres::Migration> Migrations();

// Every change to a game or to its seats is announced here: as "GAME_ID" for those who watch the
// game, and as "GAME_ID OWNER" for each player's list.
inline constexpr const char* kChangesChannel = "game_changes";

absl::StatusOr<Record> ReadGame(postgres::Connection& db, const std::string& id);

// In no order. One that is gone or cannot be read is left out, and so does not stop the others.
absl::StatusOr<std::vector<Record>> ReadGames(postgres::Connection& db,
                                              const std::vector<std::string>& ids);

// Waits for other writers, and holds them off until the transaction ends.
absl::Status LockGames(postgres::Connection& db, const std::vector<std::string>& ids);

// The same for one game, which it then reads.
absl::StatusOr<Record> LockGame(postgres::Connection& db, const std::string& id);

// Returns the new game's id. Seat a player in the same transaction.
absl::StatusOr<std::string> InsertGame(postgres::Connection& db, const stored::State& state);

// Writes the state as the next version, here and in `game`, and announces it.
absl::Status SaveGame(postgres::Connection& db, Record& game);

// The same with no new version, for what no player could tell from the old one.
absl::Status RewriteGame(postgres::Connection& db, const Record& game);

absl::Status EraseGame(postgres::Connection& db, const std::string& id);

struct ListQuery {
  auth::Owner owner;
  // Every kind, if unspecified.
  v1::GameKind kind = v1::GAME_KIND_UNSPECIFIED;
  int page_size = 0;
  std::optional<rpc::PageKey> after;
};

struct Page {
  std::vector<Record> games;
  // Nothing on the last page.
  std::optional<rpc::PageKey> next;
};

absl::StatusOr<Page> ListGames(postgres::Connection& db, const ListQuery& query);

}  // namespace gridworks::game
