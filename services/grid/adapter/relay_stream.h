#pragma once

#include <cstdint>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "gridworks/grid/v1/relay.pb.h"
#include "services/grid/adapter/grid_source.h"
#include "services/platform/loop/event_loop.h"
#include "services/platform/rpc/stream.h"

namespace gridworks::grid {

// One RelayGrids call: many GridStreams, whose responses leave in batches.
//
// Requests wait for the loop's next timer slot. Their answers then share that slot's batch, and a
// new stream's beat falls on a slot, so that none of its later grids has to wait for one.
class RelayStream final : public rpc::Handler {
 public:
  // More than one gateway has descriptors for.
  static constexpr size_t kMaxCalls = 200'000;

  // A gateway always reads, so only one that has stalled for seconds falls this far behind.
  static constexpr size_t kMaxBacklogBytes = size_t{32} << 20;

  RelayStream(GridSource& source, rpc::Responder& responder);
  ~RelayStream() override;

  void OnRequest(absl::string_view bytes) override;
  void OnHalfClose() override { responder_.Finish(absl::OkStatus()); }

 private:
  class RelayedCall;

  void ApplyRequests();
  void Apply(const gateway::v1::ClientFrame& frame, Instant slot);
  v1::RelayGridsResponse::Frame& AddFrame(uint32_t id);
  void AddStatus(uint32_t id, const absl::Status& status);
  void Flush();

  GridSource& source_;
  rpc::Responder& responder_;
  v1::RelayGridsRequest requests_;
  Timer apply_;
  v1::RelayGridsResponse batch_;
  Timer flush_;
  absl::flat_hash_map<uint32_t, std::unique_ptr<RelayedCall>> calls_;
};

}  // namespace gridworks::grid
