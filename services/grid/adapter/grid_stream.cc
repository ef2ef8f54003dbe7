#include "services/grid/adapter/grid_stream.h"

#include <utility>

#include "services/grid/adapter/refusals.h"
#include "services/platform/base/text.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::grid {

GridStream::GridStream(GridSource& source, const Context& context,
                       rpc::Writer<v1::StreamGridsResponse> writer)
    : source_(source),
      writer_(writer),
      tick_(source.loop, [this] { OnTick(); }),
      context_(std::make_unique<Context>(context)) {
  source_.streams.Increment();
}

GridStream::~GridStream() { source_.streams.Decrement(); }

void GridStream::Apply(absl::string_view request_bytes, Instant now) {
  v1::StreamGridsRequest request;
  // A bias of broken UTF-8 fails the parse, but is to be refused like any other bad bias.
  if (const absl::Status parsed = rpc::ParseRequest(request_bytes, request);
      !parsed.ok() && IsUtf8(request.bias())) {
    return writer_.Finish(parsed);
  }
  if (auto context = std::move(context_); context != nullptr && !request.room().empty()) {
    EnterRoom(request.room(), std::move(context));
  }
  if (is_private_) return ApplyPrivately(request, now);
  if (member_ != nullptr) member_->Apply(std::move(request));
}

void GridStream::EnterRoom(absl::string_view id, std::unique_ptr<Context> context) {
  is_private_ = false;
  absl::StatusOr<std::shared_ptr<Room>> room = source_.rooms.Enter(id);
  if (!room.ok()) return writer_.Finish(room.status());
  member_ =
      std::make_unique<RoomMember>(source_.rooms, *std::move(room), std::move(context), writer_);
}

void GridStream::ApplyPrivately(const v1::StreamGridsRequest& request, Instant now) {
  v1::StreamGridsResponse response;
  v1::StreamState& state = *response.mutable_state();
  if (request.has_paused()) rules_.SetPaused(request.paused(), now);
  if (request.has_bias()) ChangeBias(request.bias(), now, state);

  state.set_paused(rules_.paused());
  state.set_bias(rules_.bias().ToString());
  *state.mutable_bias_lock_remaining() = rpc::ToProto(absl::FromChrono(rules_.LockRemaining(now)));
  writer_.Send(response);
  SendGridIfDue(now);
}

void GridStream::ChangeBias(absl::string_view text, Instant now, v1::StreamState& state) {
  const absl::StatusOr<Bias> bias = Bias::Parse(text);
  if (!bias.ok()) {
    *state.mutable_refusal() = InvalidBias(bias.status());
  } else if (!rules_.SetBias(*bias, now)) {
    *state.mutable_refusal() = LockedBias(absl::FromChrono(rules_.LockRemaining(now)));
  }
}

void GridStream::OnTick() {
  const Instant now = source_.loop.Now();
  source_.tick_lateness.Observe(ToSeconds(now - *rules_.next_grid_time()));
  SendGridIfDue(now);
}

void GridStream::SendGridIfDue(Instant now) {
  if (!is_private_) return;
  if (rules_.TakeGrid(now)) writer_.SendLatest(source_.Next(rules_.bias()));
  const std::optional<Instant> next = rules_.next_grid_time();
  next ? tick_.Set(*next) : tick_.Cancel();
}

}  // namespace gridworks::grid
