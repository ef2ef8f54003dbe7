# The only folder that includes Beast or libcurl.
gridworks_library(gateway_http
  SOURCES client.cc form.cc http_connection.cc message.cc server.cc static_files.cc
          websocket_connection.cc wire.cc
  PUBLIC nlohmann_json::nlohmann_json platform_context platform_loop
  PRIVATE Boost::url CURL::libcurl OpenSSL::SSL)
