#include "clients/loadgen/websocket.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/platform/base/web_address.h"

namespace gridworks::loadgen {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using beast::error_code;

class Websocket::Connection {
 public:
  Connection(asio::io_context& context, Target target, Handlers handlers)
      : stream_(context), target_(std::move(target)), handlers_(std::move(handlers)) {}

  void Connect() {
    error_code error;
    const asio::ip::address address = asio::ip::make_address(target_.host, error);
    if (Failed(error, "reading the address")) return;
    stream_.next_layer().async_connect({address, static_cast<uint16_t>(target_.port)},
                                       [this](error_code result) {
                                         if (!Failed(result, "connecting")) Upgrade();
                                       });
  }

  void Send(std::string message) {
    outbox_.push_back(std::move(message));
    if (outbox_.size() == 1) Write();
  }

 private:
  void Upgrade() {
    stream_.next_layer().set_option(tcp::no_delay(true));
    // Closing with a reset leaves no port in TIME_WAIT for the next run to miss.
    stream_.next_layer().set_option(tcp::socket::linger(true, 0));
    if (!target_.subprotocol.empty()) {
      stream_.binary(true);
      stream_.set_option(
          beast::websocket::stream_base::decorator([this](beast::websocket::request_type& request) {
            request.set(beast::http::field::sec_websocket_protocol, target_.subprotocol);
          }));
    }
    stream_.async_handshake(JoinHostPort(target_.host, target_.port), target_.path,
                            [this](error_code error) {
                              if (Failed(error, "upgrading")) return;
                              handlers_.on_open();
                              Read();
                            });
  }

  void Read() {
    stream_.async_read(inbox_, [this](error_code error, size_t size) {
      if (Failed(error, "reading")) return;
      handlers_.on_message({static_cast<const char*>(inbox_.cdata().data()), size});
      inbox_.clear();
      Read();
    });
  }

  void Write() {
    stream_.async_write(asio::buffer(outbox_.front()), [this](error_code error, size_t) {
      if (Failed(error, "writing")) return;
      outbox_.pop_front();
      if (!outbox_.empty()) Write();
    });
  }

  bool Failed(error_code error, absl::string_view step) {
    if (error && !std::exchange(ended_, true)) {
      handlers_.on_end(absl::StrCat(step, ": ", error.message()));
    }
    return ended_;
  }

  using Socket = tcp::socket::rebind_executor<asio::io_context::executor_type>::other;

  beast::websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  Target target_;
  Handlers handlers_;
  beast::flat_buffer inbox_;
  std::deque<std::string> outbox_;
  bool ended_ = false;
};

Websocket::Websocket(MainLoop& loop, const Target& target, Handlers handlers)
    : connection_(std::make_unique<Connection>(loop.context(), target, std::move(handlers))) {
  connection_->Connect();
}

Websocket::~Websocket() = default;

void Websocket::Send(std::string message) { connection_->Send(std::move(message)); }

}  // namespace gridworks::loadgen
