#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <ranges>
#include <variant>

#include "gridworks/game/v1/game.pb.h"
#include "services/platform/auth/owner.h"
#include "services/platform/rpc/stream.h"

// The service's two kinds of watch stream. A database has one ChangeFeed, so they share it.

namespace gridworks::game {

// A WatchGame call.
struct GameWatcher {
  // The game as seen from one seat, or by all who have none.
  using View = std::shared_ptr<const rpc::Encoded<v1::WatchGameResponse>>;

  rpc::Writer<v1::WatchGameResponse> writer;
  auth::Owner viewer;
  // The first read that began after it arrived. An older one could lack a move that it has seen.
  std::optional<int64_t> first_read;
  View last_sent;
};

// A WatchGames call.
struct ListWatcher {
  enum class Stage { kArrived, kInFirstRead, kFollowing };

  rpc::Writer<v1::WatchGamesResponse> writer;
  Stage stage = Stage::kArrived;
};

using AnyWatcher = std::variant<GameWatcher, ListWatcher>;

// The watchers of one topic, which are all of one kind.
template <typename Kind>
auto Each(std::list<AnyWatcher>& watchers) {
  return watchers |
         std::views::transform([](AnyWatcher& any) -> Kind& { return std::get<Kind>(any); });
}

}  // namespace gridworks::game
