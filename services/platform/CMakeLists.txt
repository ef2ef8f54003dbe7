foreach(folder base auth context loop metrics postgres rpc feed grpc)
  add_subdirectory(${folder})
endforeach()
