#include "deploy/local/launcher/ports.h"

#include <netdb.h>
#include <sys/socket.h>

#include <boost/asio/ip/tcp.hpp>
#include <cerrno>
#include <iterator>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "deploy/local/launcher/descriptor.h"
#include "services/platform/base/settings.h"

namespace gridworks::launcher {
namespace {

// Calls bind() or connect() on a new socket, and returns 0 or the error number.
int Try(int (*operation)(int, const sockaddr*, socklen_t), const std::string& host, int port) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) {
    return EADDRNOTAVAIL;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> address(found, freeaddrinfo);
  const Descriptor probe(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  // As the servers do, so that the last run's closed connections are not in the way.
  const int on = 1;
  setsockopt(probe.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  return operation(probe.number(), address->ai_addr, address->ai_addrlen) == 0 ? 0 : errno;
}

}  // namespace

absl::Status CheckPortIsFree(const std::string& host, int port, absl::string_view setting) {
  const int error = Try(bind, host, port);
  if (error == 0) return absl::OkStatus();
  if (error != EADDRINUSE && error != EACCES) {
    return BadSetting("HOST",
                      absl::StrCat("must be an address of this machine, not \"", host, "\""));
  }
  return absl::UnavailableError(
      absl::StrCat("port ", port, error == EACCES ? " is reserved for root" : " is busy", ". Set ",
                   Settings::kPrefix, setting,
                   " to move Gridworks to other ports, in the environment or .env."));
}

bool IsListening(const std::string& host, int port) { return Try(connect, host, port) == 0; }

bool HasStarted(const std::string& host, int metrics_port) {
  boost::asio::ip::tcp::iostream server;
  server.expires_after(std::chrono::seconds(1));
  server.connect(host, std::to_string(metrics_port));
  server << "GET /metrics HTTP/1.0\r\n\r\n" << std::flush;
  const std::string answer(std::istreambuf_iterator<char>(server), {});
  return absl::StrContains(answer, "\ngridworks_") &&
         !absl::StrContains(answer, "\ngridworks_database_ready 0");
}

std::string ReachableHost(const std::string& host) {
  return host == "0.0.0.0" || host == "::" ? "127.0.0.1" : host;
}

}  // namespace gridworks::launcher
