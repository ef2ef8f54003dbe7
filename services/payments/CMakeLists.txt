add_subdirectory(rules)
add_subdirectory(store)
add_subdirectory(adapter)

gridworks_program(gridworks-payments SOURCES main.cc LINK payments_adapter platform_account platform_grpc)
