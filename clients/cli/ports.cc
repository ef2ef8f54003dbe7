#include "clients/cli/ports.h"

#include <boost/asio/ip/tcp.hpp>
#include <iterator>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/platform/base/settings.h"

namespace gridworks::cli {

using boost::asio::ip::tcp;

absl::Status CheckPortIsFree(const std::string& host, int port, absl::string_view setting) {
  try {
    boost::asio::io_context context;
    const tcp::acceptor probe(context,
                              *tcp::resolver(context).resolve(host, std::to_string(port)).begin());
    return absl::OkStatus();
  } catch (const boost::system::system_error& error) {
    const bool reserved = error.code() == boost::asio::error::access_denied;
    if (!reserved && error.code() != boost::asio::error::address_in_use) {
      return BadSetting("HOST", "must be an address of this machine, not \"" + host + "\"");
    }
    return absl::UnavailableError(absl::StrCat(
        "port ", port, reserved ? " is reserved for root" : " is busy", ". Set ", Settings::kPrefix,
        setting, " to move Gridworks to other ports, in the environment or .env."));
  }
}

bool IsListening(const std::string& host, int port) {
  return tcp::iostream(host, std::to_string(port)).good();
}

bool HasStarted(const std::string& host, int metrics_port) {
  tcp::iostream server;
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

}  // namespace gridworks::cli
