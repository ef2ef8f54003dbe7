#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "gridworks/game/v1/room_sync.pb.h"
#include "services/grid/rules/cells.h"
#include "services/platform/base/key_ring.h"

// What lets replicas make the same grids for a room without a word to each other. Two releases run
// side by side during an upgrade, so none of these formulas may change.

namespace gridworks::grid {

// The room's last tick at or before `time`. Its offset within the period comes from its id, so that
// rooms spread their work, and between them use the cells of every second.
absl::Time TickAt(absl::string_view room_id, absl::Time time);

// Nothing if `room` does not reach back to `tick`, or has a character that this release refuses.
std::optional<Bias> BiasAt(const game::v1::SyncedRoom& room, absl::Time tick);

// Without the first of `keys`, no number of other ticks' cells tells anything about these.
Cells RoomCells(absl::string_view room_id, absl::Time tick, const Bias& bias, const KeyRing& keys);

}  // namespace gridworks::grid
