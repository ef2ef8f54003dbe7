#pragma once

#include <memory>

#include "services/grid/adapter/grid_source.h"
#include "services/grid/adapter/room_member.h"
#include "services/grid/rules/stream_rules.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/rpc/stream.h"

namespace gridworks::grid {

// One StreamGrids call, whether it came directly or through the relay. It makes a private grid
// itself, and leaves a room's to a RoomMember.
class GridStream final : public rpc::Handler {
 public:
  GridStream(GridSource& source, const Context& context,
             rpc::Writer<v1::StreamGridsResponse> writer);
  ~GridStream() override;

  void OnRequest(absl::string_view bytes) override { Apply(bytes, source_.loop.Now()); }
  void OnHalfClose() override { SendGridIfDue(source_.loop.Now()); }

  // The same two, with the time from which the beat and the lock are to count.
  void Apply(absl::string_view request_bytes, Instant now);
  void SendGridIfDue(Instant now);

 private:
  void EnterRoom(absl::string_view id, std::unique_ptr<Context> context);
  void ApplyPrivately(const v1::StreamGridsRequest& request, Instant now);
  void ChangeBias(absl::string_view text, Instant now, v1::StreamState& state);
  void OnTick();

  GridSource& source_;
  rpc::Writer<v1::StreamGridsResponse> writer_;
  StreamRules rules_;
  Timer tick_;
  // Only until the first request, which may name a room.
  std::unique_ptr<Context> context_;
  bool is_private_ = true;
  std::unique_ptr<RoomMember> member_;
};

}  // namespace gridworks::grid
