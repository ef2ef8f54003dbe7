gridworks_library(payments_adapter
  SOURCES payment_feed.cc payment_service.cc
  PUBLIC payments_store platform_rpc)
