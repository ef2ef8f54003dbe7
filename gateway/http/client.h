#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "gateway/http/message.h"
#include "services/platform/base/web_address.h"
#include "services/platform/loop/task.h"

namespace gridworks::http {

// Makes requests with libcurl, on threads of its own. Over https it goes by HTTPS_PROXY and
// NO_PROXY, and checks the certificate against OpenSSL's authorities and its name against the host.
// It follows no redirects.
class Client {
 public:
  Client();
  ~Client();

  // A GET or a POST, whose target is appended to `base`. `max_bytes` is for the response's headers,
  // and again for its body. An error is UNAVAILABLE, and says what failed without quoting the
  // request.
  Task<absl::StatusOr<Response>> Fetch(const WebAddress& base, const Request& request,
                                       size_t max_bytes);

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace gridworks::http
