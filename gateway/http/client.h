#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "gateway/http/message.h"
#include "gateway/http/task.h"
#include "services/platform/base/web_address.h"

namespace boost::asio::ssl {
class context;
}  // namespace boost::asio::ssl

namespace gridworks::http {

// Makes one request a connection. Over https it checks the certificate against the system's
// authorities, and its name against the host. It follows no redirects.
class Client {
 public:
  Client();
  ~Client();

  // `request.target` is appended to `base`. The response has a status and a body, but no headers.
  // An error is UNAVAILABLE, and says what failed without quoting the request.
  Task<absl::StatusOr<Response>> Fetch(const WebAddress& base, const Request& request);

 private:
  std::unique_ptr<boost::asio::ssl::context> tls_;
};

}  // namespace gridworks::http
