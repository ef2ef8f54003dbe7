#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "services/game/rules/record.h"
#include "services/platform/feed/change_feed.h"

namespace gridworks::game {

// The WatchGame calls of one game: a topic of the ChangeFeed.
class WatchedGame {
 public:
  // The game as seen from one seat, or by all who have none.
  using View = std::shared_ptr<const rpc::Encoded<v1::WatchGameResponse>>;

  struct Watcher {
    rpc::Writer<v1::WatchGameResponse> writer;
    auth::Owner viewer;
    // The first read that began after it arrived. An older one could lack a move that it has seen.
    std::optional<int64_t> first_read;
    View last_sent;
  };

  WatchedGame(EventLoop& loop, postgres::Database& database, std::string game_id);

  Task<void> Read(Changes changes);

  std::list<Watcher> watchers;

 private:
  // A slow reader may skip versions, but not the few steps that a game takes by itself.
  enum class Delivery { kLatest, kEvery };

  void OnTimer();
  void Publish(Delivery delivery);
  absl::Status Send(Watcher& watcher, Delivery delivery, std::map<Seat, View>& views) const;

  EventLoop& loop_;
  postgres::Database& database_;
  const std::string game_id_;
  int64_t reads_done_ = 0;

  std::optional<Record> game_;
  // When it was `game_->now`, by the loop's clock.
  Instant shown_at_;
  // For a game that changes by itself, as a reversing sequence does.
  Timer timer_;
};

}  // namespace gridworks::game
