#include "services/grid/adapter/grid_service.h"

#include <memory>

#include "services/grid/adapter/grid_stream.h"
#include "services/grid/adapter/relay_stream.h"
#include "services/grid/rules/sealed_grid.h"

namespace gridworks::grid {

rpc::Router GridService::Routes() {
  rpc::Router router(rpc::Access::Anyone());
  router.Unary(this, &GridService::GenerateGrid);
  router.Unary(this, &GridService::VerifyGrid);
  router.BidiStream<v1::StreamGridsRequest>(
      [this](rpc::Responder& out) { return std::make_unique<GridStream>(source_, out); });
  router.BidiStream<v1::RelayGridsRequest>(
      [this](rpc::Responder& out) { return std::make_unique<RelayStream>(source_, out); },
      RelayStream::kMaxBacklogBytes);
  return router;
}

absl::Status GridService::GenerateGrid(const rpc::CallContext& /*context*/,
                                       const v1::GenerateGridRequest& request,
                                       rpc::Reply<v1::GenerateGridResponse> reply) {
  ASSIGN_OR_RETURN(const Bias bias, Bias::Parse(request.bias()));
  v1::GenerateGridResponse response;
  *response.mutable_grid() = source_.Next(bias).grid();
  reply(std::move(response));
  return absl::OkStatus();
}

absl::Status GridService::VerifyGrid(const rpc::CallContext& /*context*/,
                                     const v1::VerifyGridRequest& request,
                                     rpc::Reply<v1::VerifyGridResponse> reply) {
  if (!request.has_grid()) return rpc::BadField("grid", "is required");
  v1::VerifyGridResponse response;
  response.set_valid(HasValidSeal(request.grid(), source_.seal_keys));
  reply(std::move(response));
  return absl::OkStatus();
}

}  // namespace gridworks::grid
