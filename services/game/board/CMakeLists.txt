gridworks_library(game_board
  SOURCES cell.cc fleet.cc waters.cc
  PUBLIC platform_base)
