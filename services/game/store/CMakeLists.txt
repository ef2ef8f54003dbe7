gridworks_library(game_store
  SOURCES games_table.cc guests.cc requests.cc rooms.cc seats.cc
  PUBLIC game_rules platform_postgres platform_rpc)
gridworks_migrations(game_store services/game/store/games_table.h gridworks::game::Migrations)
