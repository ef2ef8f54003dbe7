add_subdirectory(board)
add_subdirectory(computer)
add_subdirectory(rules)
add_subdirectory(store)
add_subdirectory(adapter)

gridworks_program(gridworks-game SOURCES main.cc LINK game_adapter platform_account platform_grpc)
