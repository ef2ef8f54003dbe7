gridworks_library(game_computer
  SOURCES fleet_sampler.cc odds.cc players.cc search.cc
  PUBLIC game_board)
