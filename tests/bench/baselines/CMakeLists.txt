add_executable(gridworks-send-floor send_floor.cc)
target_link_libraries(gridworks-send-floor PRIVATE platform_rpc grid_proto OpenSSL::Crypto)
