// The least that any websocket server can spend on a grid: one send() of bytes that are ready.
// It reads nothing after the handshake, and all clients of a 10 ms slice get the same grid.
// With --at-once they are all in one slice, as the members of a room are.

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/sha.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gridworks/gateway/v1/frames.pb.h"
#include "gridworks/grid/v1/grid.pb.h"
#include "services/platform/rpc/messages.h"

namespace gridworks {
namespace {

constexpr std::chrono::milliseconds kSlice{10};
constexpr size_t kSlices = std::chrono::seconds(2) / kSlice;

// A websocket message as large as the gateway's, with a grid that passes the load generator's
// check.
std::string GridMessage() {
  grid::v1::StreamGridsResponse response;
  grid::v1::Grid& grid = *response.mutable_grid();
  for (int row = 0; row < 10; ++row) grid.add_rows("aaaaaaaaaa");
  grid.set_code("88");
  grid.set_seal(std::string(43, 's'));
  *grid.mutable_generate_time() = rpc::ToProto(absl::Now());
  gateway::v1::ServerFrame frame;
  frame.set_id(1);
  frame.set_message(response.SerializeAsString());
  const std::string payload = frame.SerializeAsString();
  // A final binary frame with a 16-bit length.
  return std::string{'\x82', 126, 0, static_cast<char>(payload.size())} + payload;
}

bool Upgrade(int client) {
  constexpr absl::string_view kKeyHeader = "Sec-WebSocket-Key: ";
  constexpr size_t kKeyLength = 24;
  std::string request(1024, '\0');
  if (recv(client, request.data(), request.size(), 0) <= 0) return false;
  const size_t header = absl::string_view(request).find(kKeyHeader);
  if (header == absl::string_view::npos) return false;

  const std::string proof = request.substr(header + kKeyHeader.size(), kKeyLength) +
                            "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::string hash(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(proof.data()), proof.size(),
       reinterpret_cast<unsigned char*>(hash.data()));
  const std::string response = absl::StrCat(
      "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Accept: ",
      absl::Base64Escape(hash), "\r\n\r\n");
  return send(client, response.data(), response.size(), MSG_NOSIGNAL) > 0;
}

[[noreturn]] void Serve(int listener, bool at_once) {
  std::mutex mutex;
  std::array<std::vector<int>, kSlices> slices;
  const std::jthread acceptor([&] {
    for (size_t count = 0;; ++count) {
      const int client = accept(listener, nullptr, nullptr);
      if (!Upgrade(client)) continue;
      const std::scoped_lock lock(mutex);
      slices.at(at_once ? 0 : count % kSlices).push_back(client);
    }
  });
  auto due = std::chrono::steady_clock::now();
  for (size_t slice = 0;; slice = (slice + 1) % kSlices) {
    std::this_thread::sleep_until(due += kSlice);
    const std::string message = GridMessage();
    const std::scoped_lock lock(mutex);
    for (const int client : slices.at(slice)) {
      send(client, message.data(), message.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    }
  }
}

}  // namespace
}  // namespace gridworks

int main(int argc, char** argv) {
  int port = 0;
  const bool at_once = argc == 3 && absl::string_view(argv[1]) == "--at-once";
  if ((argc != 2 && !at_once) || !absl::SimpleAtoi(argv[argc - 1], &port)) {
    std::fputs("Usage: gridworks-send-floor [--at-once] PORT\n", stderr);
    return 2;
  }
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(port),
                            .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  if (setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
      bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener, SOMAXCONN) != 0) {
    std::perror("gridworks-send-floor");
    return 1;
  }
  gridworks::Serve(listener, at_once);
}
