gridworks_library(game_adapter
  SOURCES game_feed.cc game_service.cc sweeper.cc watches.cc
  PUBLIC game_store)
