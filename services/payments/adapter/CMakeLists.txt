gridworks_library(payments_adapter
  SOURCES list_request.cc payment_service.cc watched_account.cc
  PUBLIC payments_store platform_feed)
