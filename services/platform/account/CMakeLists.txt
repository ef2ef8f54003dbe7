gridworks_library(platform_account
  SOURCES account_service.cc
  PUBLIC account_proto platform_postgres platform_rpc)
