gridworks_subdirectories(services)
add_subdirectory(gateway)
add_subdirectory(clients/loadgen)
add_subdirectory(bench/baselines)
add_subdirectory(fuzz)

# PostgreSQL loads it, and has no sanitizer's runtime.
add_library(disk_faults MODULE support/disk_faults.cc)
target_compile_options(disk_faults PRIVATE -fno-sanitize=all)
target_link_options(disk_faults PRIVATE -fno-sanitize=all)
set_target_properties(disk_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
