gridworks_library(grid_adapter
  SOURCES grid_service.cc grid_source.cc grid_stream.cc relay_stream.cc
  PUBLIC grid_rules platform_rpc)
