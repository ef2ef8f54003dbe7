#pragma once

#include <list>
#include <set>
#include <string>

#include "services/game/adapter/watchers.h"
#include "services/platform/feed/change_feed.h"

namespace gridworks::game {

// The WatchGames calls of one owner. It goes through all of the owner's matches when a call
// arrives, and after that reads only the games that change.
class WatchedList {
 public:
  WatchedList(postgres::Database& database, auth::Owner owner, std::list<AnyWatcher>& watchers);

  // `changes` are ids of games, and the feed's own words.
  Task<void> Read(Changes changes);

 private:
  postgres::Database& database_;
  const auth::Owner owner_;
  std::list<AnyWatcher>& watchers_;
  // The matches in which it is the owner's turn.
  std::set<std::string> awaiting_;
};

}  // namespace gridworks::game
