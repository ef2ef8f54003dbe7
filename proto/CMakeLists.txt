# Each API becomes two libraries: NAME_proto holds its messages and needs only Protobuf, so that
# rules can use them; NAME_grpc adds the stubs.

# generate(TARGET KIND ROOT file...), where KIND is "pb" or "grpc.pb".
function(generate target kind root)
  set(out "${CMAKE_CURRENT_BINARY_DIR}")
  if(kind STREQUAL "pb")
    set(generator "--cpp_out=${out}")
  else()
    set(generator "--grpc_out=${out}" "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
  endif()
  add_library(${target} STATIC)
  foreach(file IN LISTS ARGN)
    string(REGEX REPLACE "proto$" "${kind}" stem "${out}/${file}")
    add_custom_command(
      OUTPUT "${stem}.cc" "${stem}.h"
      COMMAND protobuf::protoc ${generator} "-I${root}" "${root}/${file}"
      DEPENDS "${root}/${file}"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.cc")
    set_property(GLOBAL APPEND PROPERTY generated_headers "${stem}.h")
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC "${out}")
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
endfunction()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")

generate(frames_proto pb "${here}" gridworks/gateway/v1/frames.proto)

generate(grid_proto pb "${here}" gridworks/grid/v1/grid.proto gridworks/grid/v1/relay.proto)
target_link_libraries(grid_proto PUBLIC frames_proto)
generate(grid_grpc grpc.pb "${here}" gridworks/grid/v1/grid.proto gridworks/grid/v1/relay.proto)
target_link_libraries(grid_grpc PUBLIC grid_proto gRPC::grpc++)

generate(payments_proto pb "${here}" gridworks/payments/v1/payments.proto)
target_link_libraries(payments_proto PUBLIC grid_proto)
generate(payments_grpc grpc.pb "${here}" gridworks/payments/v1/payments.proto)
target_link_libraries(payments_grpc PUBLIC payments_proto gRPC::grpc++)

generate(game_proto pb "${here}"
  gridworks/game/v1/battleship.proto gridworks/game/v1/game.proto gridworks/game/v1/sequence.proto)
generate(game_grpc grpc.pb "${here}" gridworks/game/v1/game.proto)
target_link_libraries(game_grpc PUBLIC game_proto gRPC::grpc++)

generate(health_proto pb "${GRPC_PROTO_DIR}" grpc/health/v1/health.proto)

# All that clang-tidy needs built.
get_property(headers GLOBAL PROPERTY generated_headers)
add_custom_target(proto_headers DEPENDS ${headers})
