gridworks_library(platform_rpc
  SOURCES call_metrics.cc channel.cc fields.cc messages.cc router.cc
  PUBLIC platform_auth platform_loop protobuf::libprotobuf)
