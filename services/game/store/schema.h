#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "services/platform/postgres/migrations.h"

namespace gridworks::game {

inline constexpr absl::string_view kSchemaName = "game";

// Every change to a game or to its seats is announced here, by the game's id.
inline constexpr absl::string_view kChangesChannel = "game_changes";

std::vector<postgres::Migration> Migrations();

}  // namespace gridworks::game
