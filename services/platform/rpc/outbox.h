#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <utility>

namespace gridworks::rpc {

// Messages that wait for their turn to be written, oldest first.
class Outbox {
 public:
  bool empty() const { return messages_.empty(); }

  // With an allowance for each entry, so that empty messages count against a limit too.
  size_t bytes() const { return payload_bytes_ + messages_.size() * kEntryBytes; }

  void Push(std::string message) {
    payload_bytes_ += messages_.emplace_back(std::move(message)).size();
  }

  // Also drops the message of the PushLatest() before, if that one still waits.
  void PushLatest(std::string message) {
    if (latest_) Take(*latest_);
    Push(std::move(message));
    latest_ = std::prev(messages_.end());
  }

  std::string Pop() { return Take(messages_.begin()); }

  void Clear() {
    while (!empty()) Pop();
  }

 private:
  using Entry = std::list<std::string>::iterator;
  static constexpr size_t kEntryBytes = 64;

  std::string Take(Entry entry) {
    if (latest_ == entry) latest_.reset();
    std::string message = std::move(*entry);
    payload_bytes_ -= message.size();
    messages_.erase(entry);
    return message;
  }

  std::list<std::string> messages_;
  std::optional<Entry> latest_;
  size_t payload_bytes_ = 0;
};

}  // namespace gridworks::rpc
