#pragma once

#include <memory>

#include "gridworks/grid/v1/grid.rpc.h"
#include "gridworks/grid/v1/relay.rpc.h"
#include "services/grid/adapter/grid_source.h"

// The two services that proto/gridworks/grid/v1 describes.

namespace gridworks::grid {

class GridService final : public v1::GridService {
 public:
  explicit GridService(GridSource& source) : source_(source) {}

  Task<absl::StatusOr<v1::GenerateGridResponse>> GenerateGrid(
      Context& context, v1::GenerateGridRequest request) override;
  Task<absl::StatusOr<v1::VerifyGridResponse>> VerifyGrid(Context& context,
                                                          v1::VerifyGridRequest request) override;
  std::unique_ptr<rpc::Handler> StreamGrids(Context& context,
                                            rpc::Writer<v1::StreamGridsResponse> writer) override;

 private:
  GridSource& source_;
};

class GridRelayService final : public v1::GridRelayService {
 public:
  explicit GridRelayService(GridSource& source) : source_(source) {}

  std::unique_ptr<rpc::Handler> RelayGrids(Context& context,
                                           rpc::Writer<v1::RelayGridsResponse> writer) override;

 private:
  GridSource& source_;
};

}  // namespace gridworks::grid
