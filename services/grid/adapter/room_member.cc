#include "services/grid/adapter/room_member.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "services/grid/adapter/refusals.h"
#include "services/grid/adapter/rooms.h"

namespace gridworks::grid {

RoomMember::RoomMember(Rooms& rooms, std::shared_ptr<Room> room, std::unique_ptr<Context> context,
                       rpc::Writer<v1::StreamGridsResponse> writer)
    : writer_(writer),
      room_(std::move(room)),
      rooms_(rooms),
      place_(room_->members.insert(room_->members.end(), this)),
      context_(std::move(context)) {
  context_->cancellation = ended_.get_token();
}

RoomMember::~RoomMember() {
  ended_.request_stop();
  room_->members.erase(place_);
}

void RoomMember::Apply(v1::StreamGridsRequest request) {
  if (requests_.size() >= kMaxWaitingRequests) {
    return End(absl::ResourceExhaustedError(absl::StrCat(
        "over ", kMaxWaitingRequests, " requests wait for the room: await their answers")));
  }
  requests_.push_back(std::move(request));
  AnswerRequests();
}

void RoomMember::OnRoomChanged() {
  // An answer that is still to come will tell of the change.
  if (setting_bias_ || !requests_.empty()) return AnswerRequests();
  v1::StreamGridsResponse news = State();
  news.mutable_state()->set_unprompted(true);
  writer_.Send(news);
}

void RoomMember::SendGridIfDue() {
  const std::optional<Room::Tick>& tick = room_->tick();
  if (!started_ || paused_ || !tick || tick->time <= last_tick_) return;
  last_tick_ = tick->time;
  writer_.SendLatest(tick->grid);
}

void RoomMember::End(const absl::Status& status) {
  ended_.request_stop();
  writer_.Finish(status);
}

void RoomMember::AnswerRequests() {
  while (room_->is_known() && !setting_bias_ && !requests_.empty()) {
    const v1::StreamGridsRequest request = std::move(requests_.front());
    requests_.pop_front();
    if (request.has_paused()) paused_ = request.paused();
    if (!request.has_bias()) {
      Answer(std::nullopt);
    } else if (const absl::StatusOr<Bias> bias = Bias::Parse(request.bias()); !bias.ok()) {
      Answer(InvalidBias(bias.status()));
    } else {
      setting_bias_ = true;
      Spawn(rooms_.loop(), SetBias(*bias, *context_));
    }
  }
}

// The member may be gone whenever this resumes, which its own copy of the context tells.
Task<void> RoomMember::SetBias(Bias bias, Context context) {
  using Response = game::v1::SetRoomBiasResponse;
  if (context.cancellation.stop_requested()) co_return;
  absl::StatusOr<Response> response = co_await rooms_.SetBias(context, room_->id(), bias);
  if (context.cancellation.stop_requested()) co_return;
  if (!response.ok()) co_return End(response.status());

  room_->Update(std::move(*response->mutable_room()));
  setting_bias_ = false;
  if (response->outcome() == Response::OUTCOME_SET) {
    Answer(std::nullopt);
  } else {
    Answer(response->outcome() == Response::OUTCOME_LOCKED ? LockedBias(room_->LockRemaining())
                                                           : OwnersBias());
  }
  AnswerRequests();
}

void RoomMember::Answer(const std::optional<v1::Refusal>& refusal) {
  v1::StreamGridsResponse answer = State();
  if (refusal) *answer.mutable_state()->mutable_refusal() = *refusal;
  writer_.Send(answer);
  started_ = true;
  SendGridIfDue();
}

v1::StreamGridsResponse RoomMember::State() const {
  v1::StreamGridsResponse response;
  *response.mutable_state() = room_->State();
  response.mutable_state()->set_paused(paused_);
  return response;
}

}  // namespace gridworks::grid
