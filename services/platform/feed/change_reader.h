#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>

#include "services/platform/loop/task.h"

namespace gridworks {

// Names for what has changed since the last read began.
using Changes = std::set<std::string>;

// Turns news of changes into reads. One read runs at a time, so an older result never follows a
// newer one. What is noted meanwhile gathers into one more read, so no change is missed, and a
// thousand cost no more reads than two. For the loop's thread only.
class ChangeReader {
 public:
  // `on_idle` is called when no read is left, and may destroy the reader.
  ChangeReader(
      EventLoop& loop, std::function<Task<void>(Changes)> read,
      std::function<void()> on_idle = [] {})
      : loop_(loop), read_(std::move(read)), on_idle_(std::move(on_idle)) {}

  void Note(std::string change);
  bool busy() const { return busy_; }

 private:
  Task<void> ReadAll();

  EventLoop& loop_;
  std::function<Task<void>(Changes)> read_;
  std::function<void()> on_idle_;
  Changes unread_;
  bool busy_ = false;
};

}  // namespace gridworks
