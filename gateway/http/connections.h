#pragma once

#include <boost/asio/basic_stream_socket.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <functional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "gateway/http/message.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/loop/task.h"

// What the server shares with its two kinds of connection. Private to this folder.

namespace gridworks::http {

// The executor is spelled out because the default, type-erased one is copied on every write.
using Socket =
    boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;
using WireRequest = boost::beast::http::request<boost::beast::http::string_body>;

class Connection;

struct Connections {
  // The value of a response's Date header.
  std::string Date() const;

  EventLoop& loop;
  std::function<Task<Response>(Request)> handler;
  absl::flat_hash_set<Connection*> open;
  // What all websockets together have yet to write.
  size_t queued_bytes = 0;
  bool draining = false;
};

// A client's socket, listed among the open ones for as long as it exists.
class Connection {
 public:
  explicit Connection(Connections& connections) : all_(connections) { all_.open.insert(this); }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() { all_.open.erase(this); }

  // Asks it to close once its work in hand is done.
  virtual void Drain() = 0;
  virtual void Abort() = 0;

 protected:
  Connections& all_;
};

// Each takes the socket over, and serves it in a coroutine of its own.
void ServeHttp(Connections& connections, Socket socket);
void ServeWebSocket(Connections& connections, Socket socket, const WireRequest& request,
                    Response response);

// A coroutine's completion handler: what escapes one connection must not end the program.
void LogException(const std::exception_ptr& exception);

}  // namespace gridworks::http
