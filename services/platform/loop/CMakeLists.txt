gridworks_library(platform_loop
  SOURCES event_loop.cc main_loop.cc metrics.cc server_options.cc
  PUBLIC platform_base prometheus-cpp::core Threads::Threads
  PRIVATE Boost::headers prometheus-cpp::pull)
