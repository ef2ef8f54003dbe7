gridworks_program(gridworks
  SOURCES child.cc data_directory.cc database.cc keys.cc main.cc ports.cc supervisor.cc token.cc
          up.cc
  LINK platform_auth Boost::url CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog)
