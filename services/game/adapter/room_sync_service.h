#pragma once

#include <utility>

#include "gridworks/game/v1/room_sync.rpc.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/postgres/database.h"

namespace gridworks::game {

// As proto/gridworks/game/v1/room_sync.proto describes it. Its routes are open to anyone.
class RoomSyncService final : public v1::RoomSyncService {
 public:
  RoomSyncService(EventLoop& loop, postgres::Database& database, KeyRing token_keys)
      : loop_(loop), database_(database), token_keys_(std::move(token_keys)) {}

  Task<absl::StatusOr<v1::SyncRoomsResponse>> SyncRooms(Context& context,
                                                        v1::SyncRoomsRequest request) override;
  Task<absl::StatusOr<v1::SetRoomBiasResponse>> SetRoomBias(
      Context& context, v1::SetRoomBiasRequest request) override;

 private:
  // Fills in the caller of a context that has a token.
  absl::Status Identify(Context& context) const;

  EventLoop& loop_;
  postgres::Database& database_;
  const KeyRing token_keys_;
};

}  // namespace gridworks::game
