#include "services/grid/rules/bias.h"

#include <map>

#include "tests/services/platform/matchers.h"

namespace gridworks::grid {
namespace {

TEST(Bias, TakesOneCharacterAsPeopleTypeIt) {
  for (const auto& [typed, meant] : std::map<std::string, std::string>{{"a", "a"},
                                                                       {"Q", "q"},
                                                                       {" z\n", "z"},
                                                                       {"\u00A07\u3000", "7"},
                                                                       {"?", "?"},
                                                                       {"€", "€"},
                                                                       {"字", "字"},
                                                                       {"🙂", "🙂"},
                                                                       {"e\u0301", "é"},
                                                                       {"É", "É"},
                                                                       {"", ""},
                                                                       {" \t", ""}}) {
    EXPECT_EQ(Bias::Parse(typed).value().ToString(), meant) << typed;
  }
}

TEST(Bias, SaysWhyItRefuses) {
  EXPECT_THAT(Bias::Parse("ab").status(), IsInvalid("one character"));
  EXPECT_THAT(Bias::Parse("🇵🇹").status(), IsInvalid("2 code points"));
  EXPECT_THAT(Bias::Parse("\x07").status(), IsInvalid("U+0007"));
  EXPECT_THAT(Bias::Parse(std::string(1, '\0')).status(), IsInvalid("U+0000"));
  EXPECT_THAT(Bias::Parse("\u0301").status(), IsInvalid("U+0301"));
  EXPECT_THAT(Bias::Parse("\u200B").status(), IsInvalid("U+200B"));
  EXPECT_THAT(Bias::Parse("\u3164").status(), IsInvalid("U+3164"));
  for (const char* broken : {"\xFF", "\xC3", "\xC0\xAF", "\xED\xA0\x80"}) {
    EXPECT_THAT(Bias::Parse(broken).status(), IsInvalid("UTF-8"));
  }
}

TEST(Bias, RefusesALongTextByItsSizeWithoutComposingIt) {
  std::string marks = "a";
  for (const char* mark : {"\u0301", "\u0316"}) {
    for (int i = 0; i < 15'000; ++i) marks += mark;
  }
  EXPECT_THAT(Bias::Parse(marks).status(), IsInvalid("one character, and this is 60001 bytes"));
  EXPECT_EQ(Bias::Parse("a" + std::string(60'000, ' ')).value().ToString(), "a");
}

}  // namespace
}  // namespace gridworks::grid
