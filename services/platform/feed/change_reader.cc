#include "services/platform/feed/change_reader.h"

namespace gridworks {

void ChangeReader::Note(std::string change) {
  unread_.insert(std::move(change));
  if (!std::exchange(busy_, true)) loop_.Post([this] { Spawn(loop_, ReadAll()); });
}

Task<void> ChangeReader::ReadAll() {
  while (!unread_.empty()) {
    Task<void> read = read_(std::exchange(unread_, {}));
    co_await std::move(read);
  }
  busy_ = false;
  const std::function<void()> on_idle = on_idle_;
  on_idle();
}

}  // namespace gridworks
