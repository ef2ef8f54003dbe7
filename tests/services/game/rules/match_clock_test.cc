#include "services/game/rules/match_clock.h"

#include <string>

#include "gtest/gtest.h"
#include "services/game/rules/match.h"
#include "services/game/rules/match_progress.h"
#include "services/game/rules/record.h"
#include "tests/services/game/refusals.h"
#include "tests/services/game/rules/table.h"

namespace gridworks::game {
namespace {

// A match that both have joined, changed as the store changes it.
struct MatchClockTest : testing::Test {
  static constexpr Seat kHost = v1::SEAT_FIRST;
  static constexpr Seat kVisitor = v1::SEAT_SECOND;

  void Open(const std::string& limit = "move_time_limit { seconds: 60 }") {
    game = {.state = Table("match { opponent: OPPONENT_FRIEND " + limit + " }").state};
    game.now += absl::Hours(100);
    EXPECT_EQ(game.TimeLeft(), std::nullopt);
    ASSERT_TRUE(JoinMatch(game.state).ok());
    game.Stamp();
  }

  absl::Status Play(Seat seat, const std::string& move) {
    const Turn turn{.seat = seat, .now = game.now, .random = random, .waited = game.Waited()};
    absl::Status status = kMatchRules.Play(FromText<v1::PlayMoveRequest>(move), turn, game.state);
    if (status.ok()) game.Stamp();
    return status;
  }

  void Place(Seat seat) { ASSERT_TRUE(Play(seat, "place_fleet {}").ok()); }

  void ExpectEnding(v1::Match::Ending ending, Seat winner) const {
    stored::Match match = game.state.match();
    EXPECT_EQ(ProgressOf(match).ending, ending);
    EXPECT_EQ(ProgressOf(match).winner, winner);
    // As a release without these two fields reads it.
    match.clear_timed_out();
    match.clear_called_off();
    EXPECT_EQ(ProgressOf(match).phase, v1::Match::PHASE_OVER);
  }

  static auto Refused(const char* words) {
    return IsRefusal(absl::StatusCode::kFailedPrecondition, words);
  }

  SeededRandom random{1};
  Record game;
};

TEST_F(MatchClockTest, TakesALimitFromFiveSecondsToTwoWeeksBetweenPeople) {
  const auto create = [&](const std::string& opponent, const std::string& limit) {
    const std::string text = "match { opponent: " + opponent + " move_time_limit {" + limit + "} }";
    return kMatchRules.Create(FromText<v1::CreateGameRequest>(text), random).status();
  };
  for (const char* good : {"seconds: 5", "seconds: 1209600"}) {
    EXPECT_TRUE(create("OPPONENT_FRIEND", good).ok());
  }
  for (const char* bad : {"", "seconds: -60", "seconds: 4 nanos: 999999999",
                          "seconds: 1209600 nanos: 1", "seconds: 9223372036854775807"}) {
    EXPECT_THAT(create("OPPONENT_FRIEND", bad), IsRefusal(kInvalid, "5 seconds to 14 days"));
  }
  EXPECT_THAT(create("OPPONENT_COMPUTER_EASY", "seconds: 60"), IsRefusal(kInvalid, "only for"));
}

TEST_F(MatchClockTest, AllowsOneLimitForAllThePlacingAndOneForEachShot) {
  Open();
  game.now += absl::Seconds(20);
  Place(kHost);
  game.now += absl::Seconds(20);
  ASSERT_TRUE(Play(kHost, "withdraw_fleet {}").ok());
  Place(kVisitor);
  EXPECT_EQ(game.TimeLeft(), absl::Seconds(20));
  Place(kHost);
  game.now += absl::Seconds(59);
  EXPECT_FALSE(game.TimeOutIfLate());
  ASSERT_TRUE(Play(kHost, "fire { cell: 'A1' }").ok());
  EXPECT_EQ(game.TimeLeft(), absl::Seconds(60));
  game.now += absl::Seconds(60);
  EXPECT_TRUE(game.TimeOutIfLate());
  ExpectEnding(v1::Match::ENDING_TIMED_OUT, kHost);
  EXPECT_EQ(game.TimeLeft(), std::nullopt);
}

TEST_F(MatchClockTest, StopsWhileTheServiceIsDown) {
  Open();
  for (const int left : {50, 40}) {
    game.now += absl::Hours(1) + absl::Seconds(10);
    game.downtime += absl::Hours(1);
    EXPECT_EQ(game.TimeLeft(), absl::Seconds(left));
    Place(kHost);
  }
}

TEST_F(MatchClockTest, StartsAfreshAfterAMoveByAReleaseWithoutLimits) {
  Open();
  game.now += absl::Seconds(50);
  Place(kHost);
  *game.state.mutable_match()->mutable_second() = game.state.match().first();
  game.update_time = game.now += absl::Seconds(5);
  EXPECT_EQ(game.TimeLeft(), absl::Seconds(60));
}

TEST_F(MatchClockTest, HoldsLatePlacingOnlyAgainstSomeoneWhoChoseTheMatch) {
  const auto time_out = [&](Seat placed, bool is_rematch) {
    Open();
    game.state.mutable_match()->set_is_rematch(is_rematch);
    if (placed != kSpectator) Place(placed);
    game.now += absl::Minutes(1);
    EXPECT_TRUE(game.TimeOutIfLate());
  };
  time_out(kSpectator, false);
  ExpectEnding(v1::Match::ENDING_CALLED_OFF, v1::SEAT_UNSPECIFIED);
  time_out(kHost, false);
  ExpectEnding(v1::Match::ENDING_TIMED_OUT, kHost);
  time_out(kVisitor, true);
  ExpectEnding(v1::Match::ENDING_TIMED_OUT, kVisitor);
  time_out(kHost, true);
  ExpectEnding(v1::Match::ENDING_CALLED_OFF, v1::SEAT_UNSPECIFIED);
  EXPECT_THAT(Rematch(game.state, kHost, random).status(), Refused("did not take up"));
}

TEST_F(MatchClockTest, CanBeCalledOffUntilTheFirstShot) {
  Open();
  Place(kHost);
  Place(kVisitor);
  const Record begun = game;
  ASSERT_TRUE(Play(kVisitor, "call_off {}").ok());
  ExpectEnding(v1::Match::ENDING_CALLED_OFF, v1::SEAT_UNSPECIFIED);
  game = begun;
  ASSERT_TRUE(Play(kHost, "fire { cell: 'A1' }").ok());
  EXPECT_THAT(Play(kVisitor, "call_off {}"), Refused("too late"));
  EXPECT_THAT(Play(kHost, "claim_win {}"), Refused("has a limit"));
}

TEST_F(MatchClockTest, GrantsAClaimAfterADayOfBeingReady) {
  Open(/*limit=*/"");
  game.now += absl::Hours(48);
  EXPECT_THAT(Play(kHost, "claim_win {}"), Refused("only a player who waits"));
  Place(kHost);
  game.now += absl::Hours(23);
  ASSERT_TRUE(Play(kVisitor, "withdraw_fleet {}").ok());
  EXPECT_THAT(Play(kHost, "claim_win {}"), Refused("in 1h"));
  game.now += absl::Hours(1);
  EXPECT_FALSE(game.TimeOutIfLate());
  EXPECT_THAT(Play(kVisitor, "claim_win {}"), Refused("only a player who waits"));
  ASSERT_TRUE(Play(kHost, "claim_win {}").ok());
  ExpectEnding(v1::Match::ENDING_TIMED_OUT, kHost);
}

}  // namespace
}  // namespace gridworks::game
