gridworks_library(platform_postgres
  SOURCES address.cc connection.cc database.cc listener.cc migrations.cc pool.cc row.cc
  PUBLIC platform_loop
  PRIVATE PkgConfig::libpq PkgConfig::regex)
