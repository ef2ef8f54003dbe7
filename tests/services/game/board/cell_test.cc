#include "services/game/board/cell.h"

#include <string>

#include "tests/services/game/refusals.h"

namespace gridworks::game {
namespace {

TEST(CellTest, TheLetterIsTheRow) {
  EXPECT_EQ(CellName(CellAt(0, 9)), "A10");
  EXPECT_EQ(CellName(CellAt(9, 0)), "J1");
}

TEST(CellTest, EveryNameReadsBackAsItsCell) {
  for (Cell cell = 0; cell < kCellCount; ++cell) {
    EXPECT_EQ(ParseCell("cell", CellName(cell)).value(), cell);
    EXPECT_EQ(First(Bit(cell) | Bit(kCellCount - 1)), cell);
  }
}

TEST(CellTest, ReadsACellAsPeopleTypeIt) {
  for (const char* text : {"b7", " B7\n", "B 7", "B07", "\u00a0B7", "Ｂ７"}) {
    EXPECT_EQ(ParseCell("cell", text).value(), CellAt(1, 6)) << text;
  }
}

TEST(CellTest, SaysWhatIsWrongWithOtherText) {
  EXPECT_THAT(ParseCell("cell", " ").status(), IsRefusal(kInvalid, "cell is missing"));
  for (const char* text : {"K1", "A0", "A11", "z99"}) {
    EXPECT_THAT(ParseCell("cell", text).status(), IsRefusal(kInvalid, "off the board"));
  }
  for (const char* text : {"A", "1A", "AA1", "A-1", "A+1", "A1.5", "Ä1", "A1 A2", "A99999999999"}) {
    EXPECT_THAT(ParseCell("cell", text).status(), IsRefusal(kInvalid, "a row letter and a column"));
  }
}

TEST(CellTest, ALongTextIsRefusedWhateverItWouldFoldTo) {
  EXPECT_THAT(ParseCell("cell", "B" + std::string(40, ' ') + "7").status(),
              IsRefusal(kInvalid, "a text of 42 bytes"));
}

TEST(CellTest, AnErrorStaysShortAndOnOneLine) {
  EXPECT_LT(ParseCell("cell", std::string(100'000, 'x')).status().message().size(), 200U);
  EXPECT_THAT(ParseCell("cell", "A\n1\nB").status(), IsRefusal(kInvalid, R"("A\n1\nB")"));
}

}  // namespace
}  // namespace gridworks::game
