#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "services/game/store/record.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/postgres/database.h"
#include "services/platform/rpc/stream.h"

namespace gridworks::game {

// Keeps the WatchGame calls of one game up to date. They share each read of the database, and
// between reads they hold no thread and no connection. Reads never overlap, so versions never go
// back. For the loop's thread only.
class GameFeed : public std::enable_shared_from_this<GameFeed> {
 public:
  GameFeed(EventLoop& loop, postgres::Database& database, std::string game_id);

  void Add(rpc::Responder& responder, auth::Owner viewer);
  void Remove(rpc::Responder& responder) { watchers_.erase(&responder); }
  bool empty() const { return watchers_.empty(); }

  // The game may have changed.
  void Refresh();

 private:
  struct Watcher {
    auth::Owner viewer;
    // The first read that began after it arrived. An older one could lack a move that it has seen.
    int64_t first_read = 0;
    std::string last_sent;
  };

  // A slow reader may skip versions, but not the few steps that a game takes by itself.
  enum class Delivery { kLatest, kEvery };

  void OnRead(absl::StatusOr<Record> read);
  void OnTimer();
  void Publish(Delivery delivery);
  void Send(rpc::Responder& responder, Watcher& watcher, Delivery delivery) const;

  EventLoop& loop_;
  postgres::Database& database_;
  const std::string game_id_;
  absl::flat_hash_map<rpc::Responder*, Watcher> watchers_;
  // Reads are numbered from 1.
  int64_t reads_begun_ = 0;
  int64_t reads_done_ = 0;
  bool read_again_ = false;

  std::optional<Record> game_;
  // When it was `game_->now`, by the loop's clock.
  Instant shown_at_;
  // For a game that changes by itself, as a reversing sequence does.
  Timer timer_;
};

}  // namespace gridworks::game
