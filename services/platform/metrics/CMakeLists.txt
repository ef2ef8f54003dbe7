gridworks_library(platform_metrics
  SOURCES metrics.cc
  PUBLIC platform_base prometheus-cpp::core
  PRIVATE prometheus-cpp::pull)
