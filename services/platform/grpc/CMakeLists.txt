# The only folder that includes gRPC's headers.
gridworks_library(platform_grpc
  SOURCES client_call.cc connect.cc library.cc serve.cc server_call.cc tls.cc
  PUBLIC platform_rpc
  PRIVATE absl::synchronization gRPC::grpc++ gRPC::grpc++_reflection health_proto)
