add_subdirectory(http)
add_subdirectory(limits)
add_subdirectory(bridge)
add_subdirectory(pages)
add_subdirectory(auth)
add_subdirectory(account)
add_subdirectory(connect)
add_subdirectory(receipts)
add_subdirectory(dev_github)

gridworks_program(gridworks-gateway
  SOURCES main.cc site.cc site_options.cc
  LINK game_proto gateway_account gateway_connect gateway_receipts grid_proto payments_proto
       platform_grpc)
