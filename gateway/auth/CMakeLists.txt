gridworks_library(gateway_store SOURCES sign_in_store.cc PUBLIC platform_postgres)
gridworks_migrations(gateway_store gateway/auth/sign_in_store.h gridworks::gateway::Migrations)

gridworks_library(gateway_auth
  SOURCES attempt.cc auth_routes.cc cookies.cc github.cc options.cc socket_auth.cc
  PUBLIC gateway_bridge gateway_http gateway_pages gateway_store platform_feed)
