#include "services/grid/adapter/grid_stream.h"

#include "absl/strings/str_format.h"
#include "services/platform/base/text.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::grid {

GridStream::GridStream(GridSource& source, rpc::Writer<v1::StreamGridsResponse> writer)
    : source_(source), writer_(writer), tick_(source.loop, [this] { OnTick(); }) {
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
    state.mutable_refusal()->set_reason(v1::Refusal::REASON_INVALID);
    state.mutable_refusal()->set_message(std::string(bias.status().message()));
  } else if (!rules_.SetBias(*bias, now)) {
    using Tenths = std::chrono::duration<int, std::deci>;
    const double seconds = ToSeconds(std::chrono::ceil<Tenths>(rules_.LockRemaining(now)));
    state.mutable_refusal()->set_reason(v1::Refusal::REASON_LOCKED);
    state.mutable_refusal()->set_message(
        absl::StrFormat("The bias is locked for another %.1f s.", seconds));
  }
}

void GridStream::OnTick() {
  const Instant now = source_.loop.Now();
  source_.tick_lateness.Observe(ToSeconds(now - *rules_.next_grid_time()));
  SendGridIfDue(now);
}

void GridStream::SendGridIfDue(Instant now) {
  if (rules_.TakeGrid(now)) writer_.SendLatest(source_.Next(rules_.bias()));
  const std::optional<Instant> next = rules_.next_grid_time();
  next ? tick_.Set(*next) : tick_.Cancel();
}

}  // namespace gridworks::grid
