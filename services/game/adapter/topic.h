#pragma once

#include <list>
#include <optional>
#include <string>
#include <utility>

#include "services/game/adapter/watched_game.h"
#include "services/game/adapter/watched_list.h"

namespace gridworks::game {

// A topic of the ChangeFeed: an owner's list if its key is an owner, and otherwise a game.
class Topic {
 public:
  using Watcher = AnyWatcher;

  Topic(EventLoop& loop, postgres::Database& database, std::string key) {
    if (std::optional<auth::Owner> owner = auth::Owner::Parse(key)) {
      list_.emplace(database, *std::move(owner), watchers);
    } else {
      game_.emplace(loop, database, std::move(key), watchers);
    }
  }

  Task<void> Read(Changes changes) {
    return list_ ? list_->Read(std::move(changes)) : game_.value().Read();
  }

  std::list<Watcher> watchers;

 private:
  std::optional<WatchedGame> game_;
  std::optional<WatchedList> list_;
};

}  // namespace gridworks::game
