#include <algorithm>
#include <array>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <chrono>
#include <list>
#include <optional>

#include "gateway/http/connections.h"
#include "services/platform/base/log.h"

namespace gridworks::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

// A message between kMaxWebSocketMessage and this is skipped; past this the socket closes.
constexpr size_t kMaxSkippedMessage = size_t{1} << 20;

// Room for several full pages of payments. When all sockets together pass their own limit, those
// with more than a little queued go.
constexpr size_t kMaxQueued = size_t{4} << 20;
constexpr size_t kMaxQueuedByAll = size_t{256} << 20;
constexpr size_t kLittleQueued = size_t{16} << 10;
constexpr size_t kQueueEntryBytes = 96;

// 100 messages a second, in bursts of up to 400. A long message counts once more for every 4 KiB.
constexpr auto kMessageCost = 10ms;
constexpr auto kBurst = 400 * kMessageCost;
constexpr size_t kBytesPerMessageCost = 4096;

// A socket that has been quiet for half of this is pinged.
constexpr auto kIdleTimeout = 60s;
constexpr auto kHandshakeTimeout = 10s;
constexpr auto kCloseTimeout = 5s;

// Shared between the coroutine that reads and the write in flight; the last to end frees it.
class WebSocketConnection final : public Connection,
                                  public WebSocket,
                                  public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(Connections& connections, Socket socket)
      : Connection(connections),
        stream_(std::move(socket)),
        close_deadline_(connections.loop, [this] { Abort(); }) {}

  ~WebSocketConnection() override { all_.queued_bytes -= queued_bytes_; }

  // The handshake is not part of the coroutine, whose frame would keep its memory for good.
  void Accept(const WireRequest& request, Response response) {
    stream_.set_option(
        beast::websocket::stream_base::timeout{kHandshakeTimeout, kIdleTimeout, true});
    stream_.set_option(beast::websocket::stream_base::decorator(
        [headers = std::move(response.headers)](beast::websocket::response_type& wire) {
          wire.set(beast::http::field::server, "gridworks");
          for (const auto& [name, value] : headers) wire.insert(name, value);
        }));
    stream_.read_message_max(kMaxSkippedMessage);
    stream_.auto_fragment(false);
    stream_.control_callback([this](auto /*kind*/, auto /*payload*/) { OnControlFrame(); });
    stream_.async_accept(request, [this, self = shared_from_this(),
                                   open = std::move(response.upgrade)](beast::error_code error) {
      if (error) return;
      stream_.set_option(beast::websocket::stream_base::decorator([](auto& /*wire*/) {}));
      handler_ = open(*this);
      if (all_.draining) Drain();
      asio::co_spawn(stream_.get_executor(), Read(), [self](const std::exception_ptr& exception) {
        LogException(exception);
        self->handler_.reset();
        self->Abort();
      });
    });
  }

  void Send(std::string message, Type type) override {
    if (close_) return;
    if (queued_bytes_ > (all_.queued_bytes > kMaxQueuedByAll ? kLittleQueued : kMaxQueued)) {
      while (queue_.size() > 1) Dequeue(std::prev(queue_.end()));
      return Close(CloseCode::kPolicy, "the client reads too slowly");
    }
    queued_bytes_ += message.size() + kQueueEntryBytes;
    all_.queued_bytes += message.size() + kQueueEntryBytes;
    queue_.emplace_back(std::move(message), type);
    if (queue_.size() == 1) WriteNext();
  }

  void Close(CloseCode code, const char* reason) override {
    if (close_) return;
    if (code == CloseCode::kPolicy) LogWarning("closing a websocket", {{"reason", reason}});
    close_ = {code, reason};
    close_deadline_.SetAfter(kCloseTimeout);
    if (queue_.empty()) WriteNext();
  }

  void Drain() override {
    if (handler_ != nullptr) handler_->OnDrain();
  }

  void Abort() override { beast::close_socket(stream_.next_layer()); }

 private:
  using Queue = std::list<std::pair<std::string, Type>>;

  Task<void> Read() {
    // Small, because every idle socket holds one.
    std::array<char, 256> chunk{};
    beast::error_code error;
    while (true) {
      std::string message;
      size_t length = 0;
      do {
        const size_t count = co_await stream_.async_read_some(
            asio::buffer(chunk), asio::redirect_error(asio::use_awaitable, error));
        if (error) co_return;
        length += count;
        if (length <= kMaxWebSocketMessage) message.append(chunk.data(), count);
      } while (!stream_.is_message_done());
      if (close_) continue;
      length <= kMaxWebSocketMessage ? handler_->OnMessage(message)
                                     : handler_->OnOversizedMessage();
      if (Charge(1 + length / kBytesPerMessageCost) > kBurst) co_await SlowDown();
    }
  }

  // Not reading makes TCP hold the client back, and loses none of its messages.
  Task<void> SlowDown() {
    asio::steady_timer pause(stream_.get_executor(), paid_until_ - kBurst);
    co_await pause.async_wait(asio::use_awaitable);
  }

  // Adds to the client's account, and returns how far ahead of its rate it is.
  Instant::duration Charge(size_t messages) {
    const Instant now = all_.loop.Now();
    paid_until_ = std::max(paid_until_, now) + static_cast<int>(messages) * kMessageCost;
    return paid_until_ - now;
  }

  // Beast answers pings inside a read, so they cannot be slowed down.
  void OnControlFrame() {
    if (Charge(1) > 3 * kBurst) Close(CloseCode::kPolicy, "too many pings");
  }

  // Beast allows one write at a time: it is that of the queue's first entry.
  void WriteNext() {
    if (!queue_.empty()) {
      stream_.binary(queue_.front().second == Type::kBinary);
      stream_.async_write(asio::buffer(queue_.front().first),
                          [self = shared_from_this()](beast::error_code error, size_t /*size*/) {
                            if (error) return self->Abort();
                            self->Dequeue(self->queue_.begin());
                            self->WriteNext();
                          });
    } else if (close_) {
      beast::websocket::close_reason reason(close_->second);
      reason.code = static_cast<uint16_t>(close_->first);
      stream_.async_close(reason, [self = shared_from_this()](beast::error_code /*error*/) {});
    }
  }

  void Dequeue(Queue::iterator entry) {
    queued_bytes_ -= entry->first.size() + kQueueEntryBytes;
    all_.queued_bytes -= entry->first.size() + kQueueEntryBytes;
    queue_.erase(entry);
  }

  // Without deflate, which would cost over 100 KB a socket.
  beast::websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  Queue queue_;
  size_t queued_bytes_ = 0;
  Instant paid_until_;
  std::optional<std::pair<CloseCode, const char*>> close_;
  Timer close_deadline_;
  std::unique_ptr<WebSocketHandler> handler_;
};

}  // namespace

void ServeWebSocket(Connections& connections, Socket socket, const WireRequest& request,
                    Response response) {
  std::make_shared<WebSocketConnection>(connections, std::move(socket))
      ->Accept(request, std::move(response));
}

}  // namespace gridworks::http
