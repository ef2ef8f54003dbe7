foreach(folder base auth context loop metrics postgres rpc feed account grpc)
  add_subdirectory(${folder})
endforeach()
