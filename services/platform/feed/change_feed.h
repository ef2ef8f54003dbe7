#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "services/platform/feed/change_reader.h"
#include "services/platform/postgres/database.h"
#include "services/platform/rpc/stream.h"

namespace gridworks {

// Among a topic's Changes: a watcher has arrived; notifications may have been lost.
inline constexpr const char* kNewWatcher = "+";
inline constexpr const char* kAnything = "*";

// Keeps watch streams up to date with the writes of every replica. A notification's last word is
// the key of a topic, such as a game, and its first word says what in it has changed. A topic's
// watchers share each read, and a topic without watchers is not read at all. A Topic has
//
//   Topic(EventLoop&, postgres::Database&, std::string key);
//   std::list<Watcher> watchers;
//   Task<void> Read(Changes);  // Reads, and tells the watchers.
template <typename Topic>
class ChangeFeed {
 public:
  using Watcher = typename Topic::Watcher;

  ChangeFeed(EventLoop& loop, postgres::Database& database, std::string channel, Metrics& metrics,
             prometheus::Gauge& topics)
      : loop_(loop),
        database_(database),
        watchers_gauge_(metrics.Gauge("watchers", "Open watch streams.")),
        topics_gauge_(topics) {
    const auto on_notification = [this](const std::string& payload) {
      const auto entry = entries_.find(payload.substr(payload.rfind(' ') + 1));
      if (entry != entries_.end()) entry->second.reader.Note(payload.substr(0, payload.find(' ')));
    };
    const auto on_subscribed = [this] {
      for (auto& [key, entry] : entries_) entry.reader.Note(kAnything);
    };
    database.Listen({std::move(channel), on_notification, on_subscribed});
  }

  // Keeps `watcher` in its topic for as long as the result lives.
  std::unique_ptr<rpc::Handler> Watch(const std::string& key, Watcher watcher) {
    Entry& entry = entries_.try_emplace(key, *this, key).first->second;
    std::list<Watcher>& watchers = entry.topic.watchers;
    const auto place = watchers.insert(watchers.end(), std::move(watcher));
    entry.reader.Note(kNewWatcher);
    watchers_gauge_.Increment();
    topics_gauge_.Set(static_cast<double>(entries_.size()));
    return std::make_unique<Subscription>([this, key, &watchers, place] {
      watchers.erase(place);
      watchers_gauge_.Decrement();
      ForgetIfUnused(key);
    });
  }

 private:
  struct Entry {
    Entry(ChangeFeed& feed, const std::string& key)
        : topic(feed.loop_, feed.database_, key),
          reader(feed.loop_, std::bind_front(&ChangeFeed::ReadAndRest, &feed, std::ref(topic)),
                 [&feed, key] { feed.ForgetIfUnused(key); }) {}

    Topic topic;
    ChangeReader reader;
  };

  struct Subscription final : rpc::Handler {
    explicit Subscription(std::function<void()> on_end) : end(std::move(on_end)) {}
    ~Subscription() override { end(); }

    std::function<void()> end;
  };

  // A crowd hears less often, and so skips versions. However many watch one topic, they get about
  // 2,000 messages a second between them. A few watchers hear at once.
  Task<void> ReadAndRest(Topic& topic, Changes changes) {
    constexpr std::chrono::microseconds kRestPerWatcher{500};
    co_await topic.Read(std::move(changes));
    const auto rest = kRestPerWatcher * topic.watchers.size();
    if (rest >= std::chrono::milliseconds(20)) co_await Pause(loop_, rest);
  }

  void ForgetIfUnused(const std::string& key) {
    const Entry& entry = entries_.at(key);
    if (entry.topic.watchers.empty() && !entry.reader.busy()) entries_.erase(key);
    topics_gauge_.Set(static_cast<double>(entries_.size()));
  }

  EventLoop& loop_;
  postgres::Database& database_;
  prometheus::Gauge& watchers_gauge_;
  prometheus::Gauge& topics_gauge_;
  absl::node_hash_map<std::string, Entry> entries_;
};

}  // namespace gridworks
