add_subdirectory(http)
add_subdirectory(bridge)
add_subdirectory(pages)
add_subdirectory(auth)
add_subdirectory(dev_github)

gridworks_program(gridworks-gateway
  SOURCES main.cc site.cc
  LINK game_proto gateway_auth grid_proto payments_proto platform_grpc)
