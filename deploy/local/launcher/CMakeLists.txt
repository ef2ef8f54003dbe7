gridworks_program(gridworks
  SOURCES child.cc data_directory.cc database.cc keys.cc main.cc ports.cc supervisor.cc token.cc
          up.cc
  LINK platform_auth Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog)
