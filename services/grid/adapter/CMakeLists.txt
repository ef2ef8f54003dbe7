gridworks_library(grid_adapter
  SOURCES grid_service.cc grid_source.cc grid_stream.cc refusals.cc relay_stream.cc room.cc
          room_member.cc rooms.cc
  PUBLIC grid_rules platform_rpc)
