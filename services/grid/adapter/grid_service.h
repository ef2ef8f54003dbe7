#pragma once

#include "absl/status/status.h"
#include "gridworks/grid/v1/grid.pb.h"
#include "services/grid/adapter/grid_source.h"
#include "services/platform/rpc/router.h"

namespace gridworks::grid {

// GridService and GridRelayService, as proto/gridworks/grid/v1 describes them.
class GridService {
 public:
  explicit GridService(GridSource& source) : source_(source) {}

  rpc::Router Routes();

 private:
  absl::Status GenerateGrid(const rpc::CallContext& context, const v1::GenerateGridRequest& request,
                            rpc::Reply<v1::GenerateGridResponse> reply);
  absl::Status VerifyGrid(const rpc::CallContext& context, const v1::VerifyGridRequest& request,
                          rpc::Reply<v1::VerifyGridResponse> reply);

  GridSource& source_;
};

}  // namespace gridworks::grid
