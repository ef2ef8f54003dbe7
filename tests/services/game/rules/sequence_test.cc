#include "services/game/rules/sequence.h"

#include <array>
#include <fstream>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "rapidcheck/gtest.h"
#include "tests/services/game/refusals.h"
#include "tests/services/game/rules/table.h"

namespace gridworks::game {
namespace {

using absl::StatusCode;
using nlohmann::json;

absl::Status Toggle(Table& table, int square) {
  return table.Play(absl::StrCat("toggle { square: ", square, " }"));
}

json Shown(const Table& table) {
  const v1::Sequence view = table.View().sequence();
  EXPECT_TRUE(view.has_reverting());
  return {{"selected", std::vector<int>(view.selected().begin(), view.selected().end())},
          {"order", std::vector<int>(view.order().begin(), view.order().end())},
          {"reverting", view.reverting()}};
}

void RunStep(const json& step, Table& table) {
  absl::Status status;
  if (step.contains("toggle")) {
    status = Toggle(table, step["toggle"]);
  } else if (step.contains("reset")) {
    status = table.Play("reset {}");
  } else {
    table.now += absl::Milliseconds(step.at("waitMs").get<int>());
  }
  const std::string refused = step.value("refused", "");
  if (refused == "no_such_square") {
    EXPECT_THAT(status, IsRefusal(StatusCode::kInvalidArgument, "1 to 9, without 5"));
  } else if (refused == "reverting") {
    EXPECT_THAT(status, IsRefusal(StatusCode::kFailedPrecondition, "reversing"));
  } else {
    EXPECT_EQ(status, absl::OkStatus());
  }
  if (step.contains("expect")) {
    EXPECT_EQ(Shown(table), step["expect"]);
  }
}

TEST(SequenceTest, PassesTheCasesItSharesWithTheWebClient) {
  const json file = json::parse(std::ifstream("tests/services/game/rules/sequence_cases.json"));
  ASSERT_FALSE(file.at("cases").empty());
  for (const json& test_case : file.at("cases")) {
    Table table("sequence {}");
    for (const json& step : test_case.at("steps")) {
      SCOPED_TRACE(test_case.at("name").dump() + " at " + step.dump());
      RunStep(step, table);
    }
  }
}

// The game as a page with a ticking timer would play it.
struct Model {
  bool Toggle(int square) {
    if (!to_turn_off.empty()) return false;
    if (selected.erase(square) == 1) return true;
    selected.insert(square);
    order.push_back(square);
    if (selected.size() < 8) return true;
    for (const int earlier : order) {
      std::erase(to_turn_off, earlier);
      to_turn_off.push_back(earlier);
    }
    ms_to_step = 200;
    return true;
  }

  void TickOneMs() {
    if (to_turn_off.empty() || --ms_to_step > 0) return;
    selected.erase(to_turn_off.back());
    to_turn_off.pop_back();
    ms_to_step = 200;
    if (to_turn_off.empty()) order.clear();
  }

  json Shown() const {
    return {{"selected", selected}, {"order", order}, {"reverting", !to_turn_off.empty()}};
  }

  std::set<int> selected;
  std::vector<int> order;
  std::vector<int> to_turn_off;
  int ms_to_step = 0;
};

RC_GTEST_PROP(SequenceTest, AgreesWithATickingModel, (uint64_t seed)) {
  constexpr std::array kSquares = {1, 2, 3, 4, 6, 7, 8, 9};
  SeededRandom random(seed);
  Table table("sequence {}");
  Model model;
  for (int step = 0; step < 100; ++step) {
    const int action = random.Below(50);
    if (action == 0) {
      RC_ASSERT(table.Play("reset {}").ok());
      model = {};
    } else if (action < 15) {
      const int ms = random.Below(700);
      table.now += absl::Milliseconds(ms);
      for (int i = 0; i < ms; ++i) model.TickOneMs();
    } else {
      // Mostly squares that are off, or all eight would seldom be on together.
      int square = kSquares[random.Below(8)];
      for (int tries = 0; tries < 8 && model.selected.contains(square); ++tries) {
        square = kSquares[random.Below(8)];
      }
      const bool accepted = model.Toggle(square);
      RC_ASSERT(Toggle(table, square).ok() == accepted);
    }
    RC_ASSERT(Shown(table).dump() == model.Shown().dump());
    std::optional<absl::Time> next_change;
    if (!model.to_turn_off.empty()) next_change = table.now + absl::Milliseconds(model.ms_to_step);
    RC_ASSERT(table.rules->NextChange(table.state, table.now) == next_change);
  }
}

TEST(SequenceTest, RefusesSelectionsPastTheLimitUntilReset) {
  Table table("sequence {}");
  for (int i = 0; i < 2 * kMaxSequenceLength; ++i) ASSERT_TRUE(Toggle(table, 1).ok());
  EXPECT_THAT(Toggle(table, 2), IsRefusal(StatusCode::kResourceExhausted, "limit of 1000"));
  ASSERT_TRUE(table.Play("reset {}").ok());
  EXPECT_TRUE(Toggle(table, 2).ok());
}

TEST(SequenceTest, AClockSetBackDelaysTheReversalButResetStillWorks) {
  Table table("sequence {}");
  for (const int square : {1, 2, 3, 4, 6, 7, 8, 9}) ASSERT_TRUE(Toggle(table, square).ok());
  table.now -= absl::Hours(1);
  EXPECT_EQ(table.View().sequence().selected_size(), 8);
  ASSERT_TRUE(table.Play("reset {}").ok());
  EXPECT_TRUE(Toggle(table, 1).ok());
}

}  // namespace
}  // namespace gridworks::game
