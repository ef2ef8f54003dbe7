#include "clients/loadgen/browser.h"

#include <chrono>
#include <random>
#include <utility>

namespace gridworks::loadgen {
namespace {

constexpr absl::string_view kBiases = "abcxyz019#\"";
constexpr int kLongestPauseMs = 4000;

}  // namespace

Browser::Browser(const Setting& setting, std::string room)
    : setting_(setting),
      room_(std::move(room)),
      resume_(setting.loop, [this] { SetPaused(false); }),
      socket_(setting.loop, setting.target,
              {.on_open =
                   [this] {
                     if (!setting_.dialect.HasGreeting()) Open();
                   },
               .on_message = [this](absl::string_view message) { OnMessage(message); },
               .on_end = [this](absl::string_view why) { setting_.tally.Fail(why); }}) {}

void Browser::CountOverdue() {
  setting_.tally.lost_grids += cadence_.Overdue(setting_.loop.WallTime());
}

void Browser::Open() {
  grid::v1::StreamGridsRequest request;
  request.set_room(room_);
  socket_.Send(setting_.dialect.Encode(request, /*opens=*/true));
}

void Browser::OnMessage(absl::string_view message) {
  const auto meaning = setting_.dialect.Decode(message);
  if (!meaning.ok()) {
    setting_.tally.Fail(meaning.status().message());
    return;
  }
  if (meaning->reply) socket_.Send(*meaning->reply);
  if (meaning->greeted) Open();
  if (meaning->response.has_grid()) OnGrid(meaning->response.grid());
  if (meaning->response.has_state()) OnState(meaning->response.state());
}

void Browser::OnGrid(const grid::v1::Grid& grid) {
  Tally& tally = setting_.tally;
  if (!std::exchange(ready_, true)) ++tally.ready_clients;
  if (paused_) tally.Fail("a grid followed the answer to a pause");
  if (const absl::Status status = CheckGrid(grid, bias_); !status.ok()) {
    tally.Fail(status.message());
  }
  const Cadence::Beat beat = cadence_.Next(MadeAt(grid));
  tally.lost_grids += beat.skipped;
  tally.Count(setting_.loop.WallTime() - beat.due);
  if (std::bernoulli_distribution(setting_.action_chance)(setting_.random)) Act();
}

void Browser::OnState(const grid::v1::StreamState& state) {
  paused_ = state.paused();
  bias_ = state.bias();
  if (paused_) cadence_.Restart();
}

void Browser::Act() {
  Random& random = setting_.random;
  if (!room_.empty() || random.Below(2) == 0) {
    SetPaused(true);
    resume_.SetAfter(std::chrono::milliseconds(random.Below(kLongestPauseMs)));
  } else {
    grid::v1::StreamGridsRequest request;
    request.set_bias(std::string(1, kBiases[random.Below(kBiases.size())]));
    socket_.Send(setting_.dialect.Encode(request, /*opens=*/false));
  }
}

void Browser::SetPaused(bool paused) {
  grid::v1::StreamGridsRequest request;
  request.set_paused(paused);
  socket_.Send(setting_.dialect.Encode(request, /*opens=*/false));
}

}  // namespace gridworks::loadgen
