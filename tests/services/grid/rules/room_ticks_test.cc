#include "services/grid/rules/room_ticks.h"

#include <gmock/gmock.h>

#include <set>
#include <string>

#include "absl/strings/str_cat.h"

namespace gridworks::grid {
namespace {

constexpr absl::string_view kSomeRoom = "0b6f6a52-3c1d-4e0a-9f57-6d2c8e41a7b3";
constexpr absl::Time kSomeTime = absl::FromUnixSeconds(1'800'000'000);

std::string TopRowsOf(absl::string_view room, absl::Time tick, const char* bias, char key) {
  const Cells cells =
      RoomCells(room, tick, Bias::Parse(bias).value(), KeyRing({std::string(32, key)}));
  return {cells.begin(), cells.begin() + ptrdiff_t{2} * kSide};
}

TEST(RoomTicksTest, TheFormulasAreThoseOfEveryRelease) {
  const absl::Time tick = TickAt(kSomeRoom, kSomeTime);
  EXPECT_EQ(absl::ToUnixMillis(tick), 1'799'999'999'840);
  EXPECT_EQ(TopRowsOf(kSomeRoom, tick, "", 'k'), "pepyipuxbnqtknjespun");
  EXPECT_EQ(TopRowsOf(kSomeRoom, tick, "#", 'k'), "usjidsurxfiwqx#yjdg#");
}

TEST(RoomTicksTest, TheKeyTheRoomTheTickAndTheBiasEachChangeTheCells) {
  const std::set<std::string> all = {
      TopRowsOf(kSomeRoom, kSomeTime, "", 'k'), TopRowsOf(kSomeRoom, kSomeTime, "", 'j'),
      TopRowsOf("another", kSomeTime, "", 'k'), TopRowsOf(kSomeRoom, kSomeTime, "a", 'k'),
      TopRowsOf(kSomeRoom, kSomeTime + absl::Seconds(2), "", 'k')};
  EXPECT_EQ(all.size(), 5U);
}

TEST(RoomTicksTest, RoomsSpreadOverThePeriodAndOverEvenAndOddSeconds) {
  std::set<int64_t> offsets;
  for (int room = 0; room < 500; ++room) {
    const std::string id = absl::StrCat(kSomeRoom, room);
    const absl::Time tick = TickAt(id, kSomeTime);
    ASSERT_EQ(TickAt(id, tick), tick);
    ASSERT_EQ(TickAt(id, tick - absl::Nanoseconds(1)), tick - absl::Seconds(2));
    offsets.insert(absl::ToUnixMillis(tick) % 2000);
  }
  EXPECT_EQ(offsets.size(), 25U);
  EXPECT_EQ(*offsets.rbegin(), 1920);
}

TEST(RoomTicksTest, ABiasHoldsFromItsStartUntilTheNextOnes) {
  game::v1::SyncedRoom room;
  for (const auto& [character, start] : {std::pair("a", 10), {"", 20}, {"two", 30}}) {
    room.add_biases()->set_character(character);
    room.mutable_biases()->rbegin()->mutable_start_time()->set_seconds(start);
  }
  EXPECT_EQ(BiasAt(room, absl::FromUnixSeconds(9)), std::nullopt);
  EXPECT_EQ(BiasAt(room, absl::FromUnixSeconds(10)), Bias::Parse("a").value());
  EXPECT_EQ(BiasAt(room, absl::FromUnixSeconds(19)), Bias::Parse("a").value());
  EXPECT_EQ(BiasAt(room, absl::FromUnixSeconds(20)), Bias());
  EXPECT_EQ(BiasAt(room, absl::FromUnixSeconds(30)), std::nullopt);
}

}  // namespace
}  // namespace gridworks::grid
