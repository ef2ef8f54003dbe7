#include "services/game/adapter/watches.h"

#include <utility>

#include "services/game/store/schema.h"

namespace gridworks::game {

class Watches::Watch final : public rpc::Handler {
 public:
  Watch(Watches& watches, std::string game_id, const auth::Owner& viewer, rpc::Responder& responder)
      : watches_(watches), game_id_(std::move(game_id)), responder_(responder) {
    std::shared_ptr<GameFeed>& feed = watches_.feeds_[game_id_];
    if (feed == nullptr) {
      feed = std::make_shared<GameFeed>(watches_.loop_, watches_.database_, game_id_);
      watches_.watched_games_.Increment();
    }
    feed->Add(responder_, viewer);
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  ~Watch() override {
    const auto feed = watches_.feeds_.find(game_id_);
    feed->second->Remove(responder_);
    if (feed->second->empty()) {
      watches_.feeds_.erase(feed);
      watches_.watched_games_.Decrement();
    }
  }

 private:
  Watches& watches_;
  const std::string game_id_;
  rpc::Responder& responder_;
};

Watches::Watches(EventLoop& loop, postgres::Database& database, Metrics& metrics)
    : loop_(loop),
      database_(database),
      watched_games_(metrics.Gauge("watched_games", "Games with an open WatchGame call")) {
  database.Listen({std::string(kChangesChannel),
                   /*on_notification=*/
                   [this](const std::string& game_id) {
                     if (const auto feed = feeds_.find(game_id); feed != feeds_.end())
                       feed->second->Refresh();
                   },
                   /*on_subscribed=*/
                   [this] {
                     for (const auto& [game_id, feed] : feeds_) feed->Refresh();
                   }});
}

std::unique_ptr<rpc::Handler> Watches::Open(const std::string& game_id, const auth::Owner& viewer,
                                            rpc::Responder& responder) {
  return std::make_unique<Watch>(*this, game_id, viewer, responder);
}

}  // namespace gridworks::game
