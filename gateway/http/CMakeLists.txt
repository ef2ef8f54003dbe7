# The only folder that includes Beast.
gridworks_library(gateway_http
  SOURCES client.cc form.cc http_connection.cc message.cc server.cc static_files.cc
          websocket_connection.cc
  PUBLIC Boost::headers nlohmann_json::nlohmann_json platform_loop
  PRIVATE Boost::url OpenSSL::SSL)
set_property(SOURCE client.cc PROPERTY COMPILE_OPTIONS -Wno-mismatched-new-delete)
