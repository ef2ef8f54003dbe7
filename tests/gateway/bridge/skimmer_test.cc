#include "gateway/bridge/skimmer.h"

#include <gtest/gtest.h>

#include <utility>

#include "absl/strings/escaping.h"

namespace gridworks::gateway {
namespace {

using Head = std::pair<uint32_t, bool>;

// The frame's head, which must be the same wherever the frame is cut in two.
template <typename Kind>
Head HeadOf(absl::string_view frame) {
  Kind whole;
  whole.Read(frame);
  const Head head = {whole.head().id, whole.head().has_method};
  for (size_t cut = 0; cut < frame.size(); ++cut) {
    Kind skimmer;
    skimmer.Read(frame.substr(0, cut));
    skimmer.Read(frame.substr(cut));
    EXPECT_EQ(Head(skimmer.head().id, skimmer.head().has_method), head) << "cut at " << cut;
  }
  return head;
}

TEST(JsonSkimmer, FindsOnlyTheFramesOwnIdAndMethod) {
  const auto of = HeadOf<JsonSkimmer>;
  EXPECT_EQ(of(R"({"id":7,"method":"m"})"), Head(7, true));
  EXPECT_EQ(of("{ \"method\" : \"m\" ,\r\n\t\"id\" : 4294967295 \n}"), Head(4294967295, true));
  EXPECT_EQ(of(R"({"id":7,"message":{"a":[1],"id":8,"method":"m"}})"), Head(7, false));
  EXPECT_EQ(of(R"({"message":{"a":"\"}],\\"},"id":7,"b":",\"id\":8,"})"), Head(7, false));
  EXPECT_EQ(of(R"({"id":7,"method":""})"), Head(7, false));
  EXPECT_EQ(of(R"({"id":7,"method":"m","message":{"cut short)"), Head(7, true));
}

TEST(JsonSkimmer, GuessesNoId) {
  for (const char* frame :
       {R"({"id":-1})", R"({"id":1.5})", R"({"id":"1"})", R"({"id":1 2})", R"({"id":[1]})",
        R"({"id":4294967297})", R"({"id":12)", R"([{"id":1}])", R"({"kid":1})", "]]"}) {
    EXPECT_EQ(HeadOf<JsonSkimmer>(frame), Head(0, false)) << frame;
  }
}

TEST(JsonSkimmer, MeasuresWhatIsNotText) {
  JsonSkimmer skimmer;
  skimmer.Read(R"({"a":[1,[2]],"b":"[[[[,,,,"})");
  EXPECT_EQ(skimmer.max_depth(), 3U);
  EXPECT_EQ(skimmer.values(), 6U);
}

Head OfHex(const char* hex) { return HeadOf<BinarySkimmer>(absl::HexStringToBytes(hex)); }

TEST(BinarySkimmer, FindsOnlyTheFramesOwnIdAndMethod) {
  EXPECT_EQ(OfHex("080712016d"), Head(7, true));
  EXPECT_EQ(OfHex("1a02080912016d08ffffffff0f"), Head(4294967295, true));
  EXPECT_EQ(OfHex("08071200"), Head(7, false));
  // Unknown fields: a group, and one of each fixed width.
  EXPECT_EQ(OfHex("08077b080912016d7c"), Head(7, false));
  EXPECT_EQ(OfHex("08077d08090809790809080908090809"), Head(7, false));
}

TEST(BinarySkimmer, GuessesNoId) {
  for (const char* hex : {"0807127f", "080712", "080780", "08077b", "08077c", "08070000", "08077e",
                          "080708ffffffffffffffffffff01"}) {
    EXPECT_EQ(OfHex(hex), Head(0, false)) << hex;
  }
}

}  // namespace
}  // namespace gridworks::gateway
