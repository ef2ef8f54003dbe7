add_subdirectory(services/game)
add_subdirectory(clients/loadgen)
add_subdirectory(bench/baselines)
