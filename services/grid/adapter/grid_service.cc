#include "services/grid/adapter/grid_service.h"

#include "services/grid/adapter/grid_stream.h"
#include "services/grid/adapter/relay_stream.h"
#include "services/grid/rules/sealed_grid.h"

namespace gridworks::grid {

Task<absl::StatusOr<v1::GenerateGridResponse>> GridService::GenerateGrid(
    Context& /*context*/, v1::GenerateGridRequest request) {
  CO_ASSIGN_OR_RETURN(const Bias bias, Bias::Parse(request.bias()));
  v1::GenerateGridResponse response;
  *response.mutable_grid() = source_.Next(bias).grid();
  co_return response;
}

Task<absl::StatusOr<v1::VerifyGridResponse>> GridService::VerifyGrid(
    Context& /*context*/, v1::VerifyGridRequest request) {
  if (!request.has_grid()) co_return BadField("grid", "is required");
  v1::VerifyGridResponse response;
  response.set_valid(HasValidSeal(request.grid(), source_.seal_keys));
  co_return response;
}

std::unique_ptr<rpc::Handler> GridService::StreamGrids(
    Context& context, rpc::Writer<v1::StreamGridsResponse> writer) {
  return std::make_unique<GridStream>(source_, context, writer);
}

std::unique_ptr<rpc::Handler> GridRelayService::RelayGrids(
    Context& /*context*/, rpc::Writer<v1::RelayGridsResponse> writer) {
  return std::make_unique<RelayStream>(source_, writer);
}

}  // namespace gridworks::grid
