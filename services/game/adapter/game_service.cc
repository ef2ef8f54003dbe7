#include "services/game/adapter/game_service.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "services/game/rules/kinds.h"
#include "services/game/rules/match.h"
#include "services/game/store/games_table.h"
#include "services/game/store/guests.h"
#include "services/game/store/matches.h"
#include "services/game/store/play.h"
#include "services/platform/base/random.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/rpc/fields.h"

namespace gridworks::game {
namespace {

using auth::Owner;
using postgres::Connection;

template <typename Request>
absl::StatusOr<std::string> GameIdOf(const Request& request) {
  return rpc::ParseId(request.game_id(), "game_id");
}

template <typename Request>
absl::StatusOr<std::optional<RequestKey>> KeyOf(const Request& request) {
  ASSIGN_OR_RETURN(std::optional<std::string> id, rpc::ParseRequestId(request.request_id()));
  if (!id) return std::nullopt;
  return RequestKey{.id = *std::move(id), .digest = Digest(request.SerializeAsString())};
}

// The part of a request that a retry must repeat.
v1::PlayMoveRequest ContentOf(v1::PlayMoveRequest request) {
  request.clear_game_id();
  request.clear_expected_version();
  return request;
}

}  // namespace

rpc::Router GameService::Routes() {
  rpc::Router router(rpc::Access::UsersAndGuests(token_keys_));
  router.Unary(this, &GameService::Create);
  router.Unary(this, &GameService::Play);
  router.Unary(this, &GameService::Get);
  router.ServerStream(this, &GameService::Watch);
  router.Unary(this, &GameService::Join);
  router.Unary(this, &GameService::Delete);
  router.Unary(this, &GameService::List);
  router.Unary(this, &GameService::Adopt);
  router.Unary(this, &GameService::Rematch);
  router.Unary(this, &GameService::GetHint);
  return router;
}

template <typename Response, typename Work>
absl::Status GameService::ReplyWithGame(const rpc::CallContext& context, rpc::Reply<Response> reply,
                                        Work work) {
  database_.Run(
      [caller = context.caller().owner,
       work = std::move(work)](Connection& db) -> absl::StatusOr<Response> {
        ASSIGN_OR_RETURN(const Record game, work(db, caller));
        Response response;
        ASSIGN_OR_RETURN(*response.mutable_game(), game.ViewFor(caller));
        return response;
      },
      std::move(reply));
  return absl::OkStatus();
}

absl::Status GameService::Create(const rpc::CallContext& context,
                                 const v1::CreateGameRequest& request,
                                 rpc::Reply<v1::CreateGameResponse> reply) {
  ASSIGN_OR_RETURN(const std::optional<RequestKey> key, KeyOf(request));
  ASSIGN_OR_RETURN(const Kind kind, KindOf(request));
  SecureRandom random;
  ASSIGN_OR_RETURN(const stored::State state, kind.rules->Create(request, random));
  return ReplyWithGame(context, std::move(reply), [=](Connection& db, const Owner& caller) {
    return CreateGame(db, caller, state, key);
  });
}

absl::Status GameService::Play(const rpc::CallContext& context, const v1::PlayMoveRequest& request,
                               rpc::Reply<v1::PlayMoveResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  ASSIGN_OR_RETURN(const std::optional<RequestKey> key, KeyOf(ContentOf(request)));
  return ReplyWithGame(context, std::move(reply), [=](Connection& db, const Owner& caller) {
    SecureRandom random;
    return PlayMove(db, caller, id, request, key, random);
  });
}

absl::Status GameService::Get(const rpc::CallContext& context, const v1::GetGameRequest& request,
                              rpc::Reply<v1::GetGameResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  return ReplyWithGame(context, std::move(reply),
                       [=](Connection& db, const Owner& /*caller*/) { return ReadGame(db, id); });
}

absl::StatusOr<std::unique_ptr<rpc::Handler>> GameService::Watch(
    const rpc::CallContext& context, const v1::WatchGameRequest& request,
    rpc::Responder& responder) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  return watches_.Open(id, context.caller().owner, responder);
}

absl::Status GameService::Join(const rpc::CallContext& context, const v1::JoinGameRequest& request,
                               rpc::Reply<v1::JoinGameResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  return ReplyWithGame(context, std::move(reply), [=](Connection& db, const Owner& caller) {
    return JoinGame(db, caller, id);
  });
}

absl::Status GameService::Delete(const rpc::CallContext& context,
                                 const v1::DeleteGameRequest& request,
                                 rpc::Reply<v1::DeleteGameResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  return ReplyWithGame(context, std::move(reply), [=](Connection& db, const Owner& caller) {
    return DeleteGame(db, caller, id);
  });
}

absl::Status GameService::List(const rpc::CallContext& context, const v1::ListGamesRequest& request,
                               rpc::Reply<v1::ListGamesResponse> reply) {
  if (!v1::GameKind_IsValid(request.kind())) return rpc::BadField("kind", "is not a kind of game");
  ListQuery query{.owner = context.caller().owner, .kind = request.kind()};
  const std::string list = absl::StrCat("games ", query.owner.id(), " ", query.kind);
  ASSIGN_OR_RETURN(query.page_size, rpc::ParsePageSize(request.page_size()));
  ASSIGN_OR_RETURN(query.after, rpc::ParsePageToken(token_keys_, list, request.page_token()));
  database_.Run(
      [query, list, keys = token_keys_](Connection& db) -> absl::StatusOr<v1::ListGamesResponse> {
        ASSIGN_OR_RETURN(const Page page, ListGames(db, query));
        v1::ListGamesResponse response;
        for (const Record& game : page.games) {
          ASSIGN_OR_RETURN(*response.add_games(), game.ViewFor(query.owner));
        }
        if (page.next) response.set_next_page_token(rpc::MakePageToken(keys, list, *page.next));
        return response;
      },
      std::move(reply));
  return absl::OkStatus();
}

absl::Status GameService::Adopt(const rpc::CallContext& context,
                                const v1::AdoptGamesRequest& /*request*/,
                                rpc::Reply<v1::AdoptGamesResponse> reply) {
  const auth::Caller& caller = context.caller();
  if (caller.owner.is_guest() || !caller.guest) {
    reply(v1::AdoptGamesResponse());
    return absl::OkStatus();
  }
  database_.Run(
      [caller](Connection& db) -> absl::StatusOr<v1::AdoptGamesResponse> {
        ASSIGN_OR_RETURN(const int count, AdoptGames(db, *caller.guest, caller.owner));
        v1::AdoptGamesResponse response;
        response.set_adopted_count(count);
        return response;
      },
      std::move(reply));
  return absl::OkStatus();
}

absl::Status GameService::Rematch(const rpc::CallContext& context,
                                  const v1::RematchGameRequest& request,
                                  rpc::Reply<v1::RematchGameResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  return ReplyWithGame(context, std::move(reply), [=](Connection& db, const Owner& caller) {
    SecureRandom random;
    return RematchGame(db, caller, id, random);
  });
}

absl::Status GameService::GetHint(const rpc::CallContext& context,
                                  const v1::GetHintRequest& request,
                                  rpc::Reply<v1::GetHintResponse> reply) {
  ASSIGN_OR_RETURN(const std::string id, GameIdOf(request));
  database_.Run(
      [id, caller = context.caller().owner](Connection& db) -> absl::StatusOr<v1::GetHintResponse> {
        ASSIGN_OR_RETURN(const Record game, ReadGame(db, id));
        RETURN_IF_ERROR(PlayersSeat(game, caller).status());
        ASSIGN_OR_RETURN(const HeatMap chances, Hint(game.state));
        v1::GetHintResponse response;
        for (const double chance : chances) response.add_probabilities(static_cast<float>(chance));
        response.set_version(game.version);
        return response;
      },
      std::move(reply));
  return absl::OkStatus();
}

}  // namespace gridworks::game
