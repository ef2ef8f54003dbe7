gridworks_library(gateway_auth
  SOURCES attempt.cc auth_routes.cc cookies.cc github.cc options.cc pages.cc sign_in_store.cc
          socket_auth.cc
  PUBLIC gateway_bridge gateway_http platform_auth platform_postgres)
gridworks_migrations(gateway_auth gateway/auth/sign_in_store.h gridworks::gateway::Migrations)
