add_subdirectory(rules)
add_subdirectory(adapter)

gridworks_program(gridworks-grid SOURCES main.cc LINK grid_adapter platform_grpc)
