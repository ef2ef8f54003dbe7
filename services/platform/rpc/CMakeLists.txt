gridworks_library(platform_rpc
  SOURCES call_metrics.cc error_details.cc fields.cc messages.cc router.cc unary_client.cc
  PUBLIC errors_proto platform_context platform_loop platform_metrics)
