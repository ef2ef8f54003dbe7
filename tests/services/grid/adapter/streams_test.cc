#include <gmock/gmock.h>

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "google/protobuf/text_format.h"
#include "services/grid/adapter/grid_stream.h"
#include "services/grid/adapter/relay_stream.h"
#include "tests/services/platform/fake_loop.h"
#include "tests/services/platform/rpc/fake_channel.h"

namespace gridworks::grid {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

template <typename Message>
std::string Bytes(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message.SerializeAsString();
}

// A stream's client, which notes what arrives and when.
class StreamTest : public testing::Test, public rpc::Responder {
 protected:
  void SendLatest(std::string message) override { Send(std::move(message)); }
  void Finish(absl::Status status) override { status_ = std::move(status); }

  // As in "2000 grid x" or "0 paused x lock=4000 REASON_LOCKED".
  std::string Describe(const std::string& bytes) {
    v1::StreamGridsResponse response;
    EXPECT_TRUE(response.ParseFromString(bytes));
    const v1::StreamState& state = response.state();
    std::string text = absl::StrCat((loop_.Now() - start_) / 1ms, " ");
    text += response.has_grid() ? "grid" : state.paused() ? "paused" : "live";
    const std::string bias = response.has_grid() ? response.grid().bias() : state.bias();
    const auto& lock = state.bias_lock_remaining();
    const int64_t lock_ms = lock.seconds() * 1000 + lock.nanos() / 1'000'000;
    if (!bias.empty()) absl::StrAppend(&text, " ", bias);
    if (lock_ms > 0) absl::StrAppend(&text, " lock=", lock_ms);
    if (state.has_refusal()) text += " " + v1::Refusal::Reason_Name(state.refusal().reason());
    return text;
  }

  std::vector<std::string> After(Instant::duration duration) {
    loop_.Advance(duration);
    return std::exchange(seen_, {});
  }

  FakeLoop loop_;
  const Instant start_ = loop_.Now();
  SeededRandom random_{1};
  Metrics metrics_;
  rpc::FakeChannel game_;
  GridSource source_{loop_, random_, KeyRing({std::string(32, 'k')}), game_, metrics_};
  std::vector<std::string> seen_;
  std::optional<absl::Status> status_;
};

class GridStreamTest : public StreamTest {
 protected:
  void Send(std::string message) override { seen_.push_back(Describe(message)); }

  void Request(const std::string& text) { stream_.OnRequest(Bytes<v1::StreamGridsRequest>(text)); }

  GridStream stream_{source_, Context(), rpc::Writer<v1::StreamGridsResponse>(*this)};
};

TEST_F(GridStreamTest, WaitsForTheFirstRequestAndThenTicks) {
  EXPECT_THAT(After(5s), IsEmpty());
  Request("");
  EXPECT_THAT(After(4s), ElementsAre("5000 live", "5000 grid", "7000 grid", "9000 grid"));
}

TEST_F(GridStreamTest, AHalfCloseStartsItToo) {
  stream_.OnHalfClose();
  EXPECT_THAT(After(2s), ElementsAre("0 grid", "2000 grid"));
}

TEST_F(GridStreamTest, TheFirstRequestAppliesBeforeTheFirstGrid) {
  Request("bias: 'X' paused: true");
  stream_.OnHalfClose();
  EXPECT_THAT(After(9s), ElementsAre("0 paused x lock=4000"));
  Request("paused: false");
  EXPECT_THAT(After(0s), ElementsAre("9000 live x", "9000 grid x"));
}

TEST_F(GridStreamTest, LatenessDoesNotAddUpAndMissedBeatsAreSkipped) {
  stream_.OnHalfClose();
  loop_.Stall(2300ms);
  EXPECT_THAT(After(1700ms), ElementsAre("0 grid", "2300 grid", "4000 grid"));
  loop_.Stall(7s);
  EXPECT_THAT(After(1s), ElementsAre("11000 grid", "12000 grid"));
}

TEST_F(GridStreamTest, AShortPauseKeepsTheBeatAndALongOneRestartsIt) {
  Request("");
  After(500ms);
  Request("paused: true");
  Request("paused: false");
  EXPECT_THAT(After(1500ms), ElementsAre("500 paused", "500 live", "2000 grid"));
  Request("paused: true");
  EXPECT_THAT(After(5300ms), ElementsAre("2000 paused"));
  Request("paused: false");
  EXPECT_THAT(After(2s), ElementsAre("7300 live", "7300 grid", "9300 grid"));
}

TEST_F(GridStreamTest, ABiasShowsFromTheNextGridAndLocksForFourSeconds) {
  Request("");
  After(1s);
  Request("bias: 'a'");
  EXPECT_THAT(After(3999ms), ElementsAre("1000 live a lock=4000", "2000 grid a", "4000 grid a"));
  Request("bias: 'b'");
  Request("bias: ''");
  Request("bias: 'A'");
  EXPECT_THAT(After(1ms), ElementsAre("4999 live a lock=1 REASON_LOCKED",
                                      "4999 live a lock=1 REASON_LOCKED", "4999 live a lock=1"));
  Request("bias: 'a'");
  Request("bias: ''");
  Request("bias: 'b'");
  EXPECT_THAT(After(0s), ElementsAre("5000 live a", "5000 live", "5000 live b lock=4000"));
}

TEST_F(GridStreamTest, ABadBiasIsRefusedWhileItsPauseApplies) {
  Request("bias: 'ab' paused: true");
  stream_.OnRequest(std::string("\x08\x00\x12\x01\xFF", 5));  // paused: false  bias: "\xFF"
  EXPECT_THAT(After(0s), ElementsAre("0 paused REASON_INVALID", "0 live REASON_INVALID", "0 grid"));
  EXPECT_EQ(status_, std::nullopt);
}

TEST_F(GridStreamTest, BytesThatAreNoRequestEndIt) {
  stream_.OnRequest("\x12\x7F");
  EXPECT_TRUE(absl::IsInvalidArgument(status_.value()));
}

class RelayStreamTest : public StreamTest {
 protected:
  // One entry a batch.
  void Send(std::string message) override {
    std::string text;
    v1::RelayGridsResponse batch;
    EXPECT_TRUE(batch.ParseFromString(message));
    for (const auto& frame : batch.frames()) {
      absl::StrAppend(&text, "[", frame.id(), ": ",
                      frame.has_status() ? absl::StrCat("code ", frame.status().code())
                                         : Describe(frame.message()),
                      "]");
    }
    if (text.empty()) ++heartbeats_;
    if (!text.empty()) seen_.push_back(text);
  }

  void Request(const std::string& text) { relay_.OnRequest(Bytes<v1::RelayGridsRequest>(text)); }

  int heartbeats_ = 0;
  RelayStream relay_{source_, rpc::Writer<v1::RelayGridsResponse>(*this)};
};

TEST_F(RelayStreamTest, GridsThatAreDueTogetherLeaveTogether) {
  Request("frames {id: 1 method: 'm' half_close: true} frames {id: 2 method: 'm' message: ''}");
  EXPECT_THAT(After(3s),
              ElementsAre("[1: 80 grid][2: 80 live][2: 80 grid]", "[1: 2080 grid][2: 2080 grid]"));
}

TEST_F(RelayStreamTest, AStreamsBeatFallsOnTheRoundInWhichItStarted) {
  Request("frames {id: 1 method: 'm' half_close: true}");
  loop_.Stall(103ms);
  EXPECT_THAT(After(4s), ElementsAre("[1: 103 grid]", "[1: 2080 grid]", "[1: 4080 grid]"));
}

TEST_F(RelayStreamTest, OneCallsEndLeavesTheOthersAlone) {
  Request(R"(frames {id: 1 method: 'm' half_close: true} frames {id: 2 method: 'm' message: ''}
             frames {id: 3 method: 'm' message: ''})");
  After(RelayStream::kRound);
  Request(R"(frames {id: 2 cancel: true} frames {id: 3 message: '\x12\x7F'}
             frames {id: 3 message: ''} frames {id: 9 message: ''})");
  EXPECT_THAT(After(2s), ElementsAre("[3: code 3]", "[1: 2080 grid]"));
  EXPECT_EQ(source_.streams.Value(), 1);
}

TEST_F(RelayStreamTest, IsNeverSilentForASecond) {
  for (int second = 1; second <= 5; ++second) {
    heartbeats_ = 0;
    After(1s);
    EXPECT_GE(heartbeats_, 1);
  }
}

}  // namespace
}  // namespace gridworks::grid
