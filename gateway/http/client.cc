#include "gateway/http/client.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/host_name_verification.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/platform/base/program.h"

namespace gridworks::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;

// From the lookup's end to the response's.
constexpr std::chrono::seconds kTimeout{8};

// A GitHub profile is about 2 KB.
constexpr size_t kMaxResponseBytes = size_t{256} << 10;

template <typename Stream>
Task<Response> Exchange(Stream& stream, const WebAddress& base, const Request& request) {
  beast::http::request<beast::http::string_body> wire;
  wire.method_string(request.method);
  wire.target(base.path + request.target);
  wire.set(beast::http::field::host, base.Authority());
  wire.set(beast::http::field::user_agent, absl::StrCat("gridworks/", Version()));
  for (const auto& [name, value] : request.headers) wire.set(name, value);
  wire.keep_alive(false);
  wire.body() = request.body;
  wire.prepare_payload();
  co_await beast::http::async_write(stream, wire, asio::use_awaitable);

  beast::flat_buffer buffer;
  beast::http::response_parser<beast::http::string_body> parser;
  parser.header_limit(kMaxResponseBytes);
  parser.body_limit(kMaxResponseBytes);
  co_await beast::http::async_read(stream, buffer, parser, asio::use_awaitable);
  Response response;
  response.status = static_cast<int>(parser.get().result_int());
  response.body = std::make_shared<const std::string>(parser.release().body());
  co_return response;
}

}  // namespace

Client::Client() : tls_(std::make_unique<asio::ssl::context>(asio::ssl::context::tls_client)) {
  tls_->set_default_verify_paths();
  tls_->set_verify_mode(asio::ssl::verify_peer);
  SSL_CTX_set_min_proto_version(tls_->native_handle(), TLS1_2_VERSION);
}

Client::~Client() = default;

Task<absl::StatusOr<Response>> Client::Fetch(const WebAddress& base, const Request& request) {
  const std::string host(absl::StripSuffix(absl::StripPrefix(base.host, "["), "]"));
  const std::string port = std::to_string(base.port);
  try {
    const auto executor = co_await asio::this_coro::executor;
    asio::ip::tcp::resolver resolver(executor);
    const auto addresses = co_await resolver.async_resolve(host, port, asio::use_awaitable);
    beast::tcp_stream plain(executor);
    plain.expires_after(kTimeout);
    co_await plain.async_connect(addresses, asio::use_awaitable);
    if (!base.secure) co_return co_await Exchange(plain, base, request);

    asio::ssl::stream<beast::tcp_stream&> secure(plain, *tls_);
    SSL_set_tlsext_host_name(secure.native_handle(), host.c_str());
    secure.set_verify_callback(asio::ssl::host_name_verification(host));
    co_await secure.async_handshake(asio::ssl::stream_base::client, asio::use_awaitable);
    co_return co_await Exchange(secure, base, request);
  } catch (const boost::system::system_error& error) {
    co_return absl::UnavailableError(absl::StrCat(base.Origin(), ": ", error.code().message()));
  }
}

}  // namespace gridworks::http
