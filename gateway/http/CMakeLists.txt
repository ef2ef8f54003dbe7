# The only folder that includes Beast or libcurl.
gridworks_library(gateway_http
  SOURCES client.cc form.cc http_connection.cc message.cc server.cc static_files.cc
          websocket_connection.cc wire.cc
  PUBLIC Boost::headers nlohmann_json::nlohmann_json platform_loop
  PRIVATE Boost::url CURL::libcurl OpenSSL::SSL)
# GCC mistakes the way that Asio allocates coroutine frames for a mismatch.
target_compile_options(gateway_http PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
