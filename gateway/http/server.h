#pragma once

#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "gateway/http/message.h"
#include "services/platform/base/server_options.h"
#include "services/platform/loop/main_loop.h"
#include "services/platform/loop/task.h"

namespace gridworks::http {

// Serves HTTP/1.1, websockets, and HTTP/2 to clients that begin with it, on the loop.
class Server {
 public:
  using Handler = std::function<Task<Response>(Request)>;
  // Sees a request before its body is read.
  using BodyRule = std::function<BodyLimit(const Request&)>;

  static size_t MaxConnections();

  Server(MainLoop& loop, std::function<bool()> has_started);
  ~Server();

  absl::Status Listen(const ServerOptions& options);

  // Serves, and runs the loop.
  //
  // SIGTERM or SIGINT drains: ready() turns false; after the drain delay the port closes, requests
  // in hand are answered, websockets and streams are asked to finish; and this returns once all are
  // closed.
  void Run(Handler handler, BodyRule body_limit = BodyLimit::Small);

  bool has_started() const { return has_started_(); }
  bool ready() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
  std::function<bool()> has_started_;
};

}  // namespace gridworks::http
