#pragma once

#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "services/game/adapter/game_feed.h"
#include "services/platform/loop/metrics.h"

namespace gridworks::game {

// This replica's WatchGame calls. A write on any replica wakes the calls for that game alone.
class Watches {
 public:
  Watches(EventLoop& loop, postgres::Database& database, Metrics& metrics);

  // Sends the game to `responder`, now and after each change, while the result lives.
  std::unique_ptr<rpc::Handler> Open(const std::string& game_id, const auth::Owner& viewer,
                                     rpc::Responder& responder);

 private:
  class Watch;

  EventLoop& loop_;
  postgres::Database& database_;
  prometheus::Gauge& watched_games_;
  // By game id. None is empty.
  absl::flat_hash_map<std::string, std::shared_ptr<GameFeed>> feeds_;
};

}  // namespace gridworks::game
