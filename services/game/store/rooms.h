#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/game/rules/record.h"
#include "services/platform/postgres/connection.h"

// What grid replicas need to be sure of rooms.
//
// A transaction reads the clock some time before it commits, so a reader could miss a change that
// is dated before its read. One lock prevents that. Writers of rooms share it, from before they
// read the clock until they have committed; a reader takes it alone, for an instant.

namespace gridworks::game {

// Half of the time for which changes are kept.
inline constexpr absl::Duration kLongestSyncGap = absl::Seconds(30);

// As LockGame(), for a change that is dated by the record's `now`. NOT_FOUND for another kind.
absl::StatusOr<Record> LockRoom(postgres::Connection& db, const std::string& id);

// Returns a time such that later queries see every change of a room that is dated before it.
absl::StatusOr<absl::Time> AwaitRoomWriters(postgres::Connection& db);

absl::StatusOr<std::vector<std::string>> ChangedRoomPrefixes(postgres::Connection& db,
                                                             absl::Time since);

}  // namespace gridworks::game
