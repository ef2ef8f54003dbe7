#pragma once

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "gridworks/game/v1/game.pb.h"
#include "services/game/adapter/watches.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/postgres/database.h"
#include "services/platform/rpc/router.h"

namespace gridworks::game {

// GameService, as proto/gridworks/game/v1 describes it. Each method checks its fields on the loop,
// then leaves the store and the rules to a database thread, where they may take their time.
class GameService {
 public:
  GameService(postgres::Database& database, Watches& watches, KeyRing token_keys)
      : database_(database), watches_(watches), token_keys_(std::move(token_keys)) {}

  rpc::Router Routes();

 private:
  absl::Status Create(const rpc::CallContext& context, const v1::CreateGameRequest& request,
                      rpc::Reply<v1::CreateGameResponse> reply);
  absl::Status Play(const rpc::CallContext& context, const v1::PlayMoveRequest& request,
                    rpc::Reply<v1::PlayMoveResponse> reply);
  absl::Status Get(const rpc::CallContext& context, const v1::GetGameRequest& request,
                   rpc::Reply<v1::GetGameResponse> reply);
  absl::StatusOr<std::unique_ptr<rpc::Handler>> Watch(const rpc::CallContext& context,
                                                      const v1::WatchGameRequest& request,
                                                      rpc::Responder& responder);
  absl::Status Join(const rpc::CallContext& context, const v1::JoinGameRequest& request,
                    rpc::Reply<v1::JoinGameResponse> reply);
  absl::Status Delete(const rpc::CallContext& context, const v1::DeleteGameRequest& request,
                      rpc::Reply<v1::DeleteGameResponse> reply);
  absl::Status List(const rpc::CallContext& context, const v1::ListGamesRequest& request,
                    rpc::Reply<v1::ListGamesResponse> reply);
  absl::Status Adopt(const rpc::CallContext& context, const v1::AdoptGamesRequest& request,
                     rpc::Reply<v1::AdoptGamesResponse> reply);
  absl::Status Rematch(const rpc::CallContext& context, const v1::RematchGameRequest& request,
                       rpc::Reply<v1::RematchGameResponse> reply);
  absl::Status GetHint(const rpc::CallContext& context, const v1::GetHintRequest& request,
                       rpc::Reply<v1::GetHintResponse> reply);

  // Runs `work(db, caller)`, and answers with the caller's view of the game that it returns.
  template <typename Response, typename Work>
  absl::Status ReplyWithGame(const rpc::CallContext& context, rpc::Reply<Response> reply,
                             Work work);

  postgres::Database& database_;
  Watches& watches_;
  const KeyRing token_keys_;
};

}  // namespace gridworks::game
