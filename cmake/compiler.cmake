set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  unset(CMAKE_CXX_COMPILER_LAUNCHER CACHE)
endif()

# The heaviest files take 1.5 GB each to compile, so memory caps the jobs as well as cores do.
cmake_host_system_information(RESULT memory_mb QUERY TOTAL_PHYSICAL_MEMORY)
math(EXPR jobs_by_memory "(${memory_mb} + 1000) / 2000")
set(GRIDWORKS_COMPILE_JOBS ${jobs_by_memory} CACHE STRING "Most files to compile at once")
set_property(GLOBAL PROPERTY JOB_POOLS compile=${GRIDWORKS_COMPILE_JOBS})
set(CMAKE_JOB_POOL_COMPILE compile)

# Where a build asks for CMAKE_UNITY_BUILD, each library is one unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_link_options(LINKER:--as-needed)

# What Gridworks' own code is compiled with; generated code is not held to it.
add_library(gridworks_options INTERFACE)
target_include_directories(gridworks_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(gridworks_options INTERFACE
  -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
  # GCC 12 reports overlaps that cannot happen in std::string's operator+ (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # In a unity build it takes every source for a header, which must not use an unnamed namespace.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
