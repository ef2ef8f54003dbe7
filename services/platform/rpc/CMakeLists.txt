gridworks_library(platform_rpc
  SOURCES call_metrics.cc fields.cc messages.cc router.cc unary_client.cc
  PUBLIC platform_context platform_loop platform_metrics protobuf::libprotobuf)
