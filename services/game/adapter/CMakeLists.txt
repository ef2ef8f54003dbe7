gridworks_library(game_adapter
  SOURCES game_service.cc rematch.cc room_sync_service.cc sweeper.cc watched_game.cc
  PUBLIC game_store platform_feed)
