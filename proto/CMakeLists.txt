# A library for each API, with its messages (NAME.pb.h) and its services' interfaces (NAME.rpc.h).

add_executable(generate_interfaces generate_interfaces.cc)
target_link_libraries(generate_interfaces PRIVATE absl::strings protobuf::libprotobuf)
set_target_properties(generate_interfaces PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

# proto_library(TARGET ROOT file...)
function(proto_library target root)
  set(out "${CMAKE_CURRENT_BINARY_DIR}")
  add_library(${target} STATIC)
  foreach(file IN LISTS ARGN)
    string(REGEX REPLACE ".proto$" "" stem "${out}/${file}")
    add_custom_command(
      OUTPUT "${stem}.pb.cc" "${stem}.pb.h"
      COMMAND protobuf::protoc "--cpp_out=${out}" "-o${stem}.binpb" "-I${root}" "${root}/${file}"
      DEPENDS "${root}/${file}"
      VERBATIM)
    add_custom_command(
      OUTPUT "${stem}.rpc.h"
      COMMAND generate_interfaces < "${stem}.binpb" > "${stem}.rpc.h"
      DEPENDS generate_interfaces "${stem}.pb.h"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.pb.cc" "${stem}.rpc.h")
    set_property(GLOBAL APPEND PROPERTY generated_headers "${stem}.rpc.h")
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC "${out}")
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF UNITY_BUILD OFF)
endfunction()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")

proto_library(errors_proto "${here}" google/rpc/error_details.proto google/rpc/status.proto)

proto_library(frames_proto "${here}" gridworks/gateway/v1/frames.proto)

proto_library(grid_proto "${here}" gridworks/grid/v1/grid.proto gridworks/grid/v1/relay.proto)
target_link_libraries(grid_proto PUBLIC frames_proto)

proto_library(payments_proto "${here}"
  gridworks/payments/v1/payments.proto gridworks/payments/v1/receipt_keys.proto)
target_link_libraries(payments_proto PUBLIC grid_proto)

proto_library(game_proto "${here}"
  gridworks/game/v1/battleship.proto gridworks/game/v1/game.proto gridworks/game/v1/room.proto
  gridworks/game/v1/sequence.proto)

proto_library(room_sync_proto "${here}" gridworks/game/v1/room_sync.proto)

proto_library(account_proto "${here}" gridworks/account/v1/account.proto)

# Generated code keeps no comments, so the set that the gateway serves is made apart from it.
file(GLOB_RECURSE all_protos CONFIGURE_DEPENDS *.proto)
add_custom_command(
  OUTPUT descriptors.cc
  COMMAND protobuf::protoc -odescriptors.binpb --include_imports --include_source_info "-I${here}"
          gridworks/grid/v1/grid.proto gridworks/payments/v1/payments.proto
          gridworks/game/v1/game.proto google/rpc/error_details.proto
  COMMAND "${CMAKE_COMMAND}" -DINPUT=descriptors.binpb -DOUTPUT=descriptors.cc
          -P "${here}/embed_descriptors.cmake"
  DEPENDS ${all_protos} embed_descriptors.cmake
  VERBATIM)
gridworks_library(api_descriptors SOURCES "${CMAKE_CURRENT_BINARY_DIR}/descriptors.cc")

proto_library(health_proto "${here}" grpc/health/v1/health.proto)

# All that clang-tidy needs built.
get_property(headers GLOBAL PROPERTY generated_headers)
add_custom_target(proto_headers DEPENDS ${headers})
