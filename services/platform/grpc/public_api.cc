#include "services/platform/grpc/public_api.h"

#include "gridworks/game/v1/game.pb.h"
#include "gridworks/grid/v1/grid.pb.h"
#include "gridworks/payments/v1/payments.pb.h"

namespace gridworks::rpc {

std::set<std::string> PublicServices() {
  std::set<std::string> names;
  for (const auto* message : {game::v1::Game::descriptor(), grid::v1::Grid::descriptor(),
                              payments::v1::Payment::descriptor()}) {
    names.emplace(message->file()->service(0)->full_name());
  }
  return names;
}

}  // namespace gridworks::rpc
