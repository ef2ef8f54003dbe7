#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/strings/string_view.h"
#include "services/platform/loop/main_loop.h"

namespace gridworks::loadgen {

// A websocket client, which keeps Beast out of the other files. Destroy it only after the loop has
// stopped.
class Websocket {
 public:
  struct Target {
    // An IP address.
    std::string host;
    int port = 0;
    std::string path;
    // With a subprotocol, messages are binary; without, text.
    std::string subprotocol;
  };

  struct Handlers {
    std::function<void()> on_open;
    std::function<void(absl::string_view message)> on_message;
    // Called once, if the connection fails or is closed.
    std::function<void(absl::string_view why)> on_end;
  };

  Websocket(MainLoop& loop, const Target& target, Handlers handlers);
  ~Websocket();

  // Only after on_open.
  void Send(std::string message);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace gridworks::loadgen
