#include "services/game/adapter/game_feed.h"

#include <algorithm>
#include <utility>

#include "services/game/store/games_table.h"

namespace gridworks::game {

GameFeed::GameFeed(EventLoop& loop, postgres::Database& database, std::string game_id)
    : loop_(loop),
      database_(database),
      game_id_(std::move(game_id)),
      timer_(loop, [this] { OnTimer(); }) {}

void GameFeed::Add(rpc::Responder& responder, auth::Owner viewer) {
  watchers_.emplace(&responder,
                    Watcher{.viewer = std::move(viewer), .first_read = reads_begun_ + 1});
  Refresh();
}

void GameFeed::Refresh() {
  read_again_ = reads_done_ < reads_begun_;
  if (read_again_) return;
  ++reads_begun_;
  database_.Run([id = game_id_](postgres::Connection& db) { return ReadGame(db, id); },
                [weak = weak_from_this()](absl::StatusOr<Record> read) {
                  if (const auto feed = weak.lock()) feed->OnRead(std::move(read));
                });
}

void GameFeed::OnRead(absl::StatusOr<Record> read) {
  ++reads_done_;
  if (!read.ok()) {
    for (auto& [responder, watcher] : watchers_) responder->Finish(read.status());
  } else {
    // A slow read must not undo a step that the timer has shown since.
    if (game_ && game_->version == read->version) read->now = std::max(read->now, game_->now);
    game_ = *std::move(read);
    shown_at_ = loop_.Now();
    Publish(Delivery::kLatest);
  }
  if (read_again_) Refresh();
}

void GameFeed::OnTimer() {
  // Moving to the step's own time, and not to the present, means that a late timer skips no step.
  const absl::Time step = game_->rules->NextChange(game_->state, game_->now).value();
  shown_at_ += absl::ToChronoNanoseconds(step - game_->now);
  game_->now = step;
  Publish(Delivery::kEvery);
}

void GameFeed::Publish(Delivery delivery) {
  for (auto& [responder, watcher] : watchers_) {
    if (watcher.first_read <= reads_done_) Send(*responder, watcher, delivery);
  }
  if (const std::optional<absl::Time> next = game_->rules->NextChange(game_->state, game_->now)) {
    timer_.Set(shown_at_ + absl::ToChronoNanoseconds(*next - game_->now));
  } else {
    timer_.Cancel();
  }
}

void GameFeed::Send(rpc::Responder& responder, Watcher& watcher, Delivery delivery) const {
  absl::StatusOr<v1::Game> view = game_->ViewFor(watcher.viewer);
  if (!view.ok()) {
    responder.Finish(view.status());
    return;
  }
  std::string bytes = view->SerializeAsString();
  if (bytes == watcher.last_sent) return;
  watcher.last_sent = std::move(bytes);
  v1::WatchGameResponse response;
  *response.mutable_game() = *std::move(view);
  if (delivery == Delivery::kEvery) {
    responder.Send(response);
  } else {
    responder.SendLatest(response);
  }
}

}  // namespace gridworks::game
