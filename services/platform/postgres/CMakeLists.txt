gridworks_library(platform_postgres
  SOURCES connection.cc database.cc migrations.cc row.cc watched_connection.cc
  PUBLIC platform_loop
  PRIVATE PkgConfig::pqxx)
