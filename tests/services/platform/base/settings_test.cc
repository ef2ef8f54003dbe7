#include "services/platform/base/settings.h"

#include "services/platform/base/env_file.h"
#include "services/platform/base/web_address.h"
#include "tests/services/platform/matchers.h"

namespace gridworks {
namespace {

using namespace std::string_literals;

TEST(EnvFile, ReadsFilesAsPeopleSaveThem) {
  const Variables clean = {{"A", "one two"}, {"B", "2"}};
  for (const char* text : {
           "A=one two\nB=2\n",
           "A=one two\r\nB=2\r\n",
           "A=one two\rB=2",
           "\uFEFFA=one two\nB=2",
           "export A='one two'\nexport\tB=\"2\"",
           "# comment\n\n  A = one two  # why\n\tB=\"2\" # because\n",
           "A=one two\u00A0\nB=2\n",
           "A=\nA=one two\nB=2\nB=2\nB=",
       }) {
    EXPECT_EQ(ParseEnvFile(text).value_or(Variables()), clean) << text;
  }
}

TEST(EnvFile, ExpandsNothing) {
  const Variables expected = {{"A", "p$HOME #x"}, {"B", "$(id)`id`"}, {"C", "a#b=c"},
                              {"D", R"(q"\$\n)"}, {"E", R"(\")"},     {"F", ""}};
  EXPECT_EQ(ParseEnvFile(R"env(A="p$HOME #x"
B=$(id)`id`
C=a#b=c
D="q\"\\\$\n"
E='\"'
F= # nothing)env")
                .value(),
            expected);
}

TEST(EnvFile, NamesTheLineThatIsWrongWithoutShowingIt) {
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"secret", "expected NAME=value"},
           {"B C=secret", "expected NAME=value"},
           {"B=\"secret", "the quote is not closed"},
           {"B='secret'more", "there is text after the closing quote"},
           {"B=“secret”", "the value is in curly quotes"},
           {"A=secret", "A already has another value"},
           {"B\0=\0secret"s, "this is not UTF-8"},
       }) {
    const absl::Status status = ParseEnvFile("A=1\r\n\r\n" + line).status();
    EXPECT_THAT(status, IsInvalid("line 3: " + cause));
    EXPECT_FALSE(absl::StrContains(status.message(), "secret"));
  }
}

Settings With(const std::string& value) { return Settings(Variables{{"GRIDWORKS_X", value}}); }

TEST(Settings, EmptyMeansUnset) {
  EXPECT_EQ(With("").Port("X", 80).value(), 80);
  EXPECT_THAT(With("").Required("X").status(), IsInvalid("GRIDWORKS_X is not set"));
}

TEST(Settings, ReadsTypedValues) {
  EXPECT_EQ(With("9000").Port("X", 80).value(), 9000);
  EXPECT_EQ(With("1.5s").Duration("X", {}).value().count(), 1500);
  EXPECT_EQ(With("Development").Choice("X", {"production", "development"}).value(), "development");
  for (const char* on : {"on", "ON", "1", "true", "yes"}) {
    EXPECT_TRUE(With(on).Flag("X", false).value());
  }
  for (const char* off : {"off", "0", "False", "no"}) {
    EXPECT_FALSE(With(off).Flag("X", true).value());
  }
}

TEST(Settings, NamesABadValue) {
  for (const char* port : {"0", "65536", "80a", "8.0"}) {
    EXPECT_THAT(With(port).Port("X", 80).status(), IsInvalid("GRIDWORKS_X must be a whole number"));
  }
  EXPECT_THAT(With("maybe").Flag("X", true).status(), IsInvalid("GRIDWORKS_X must be on or off"));
  EXPECT_THAT(With("5").Duration("X", {}).status(), IsInvalid("with its unit"));
  EXPECT_THAT(With("dev").Choice("X", {"a", "b"}).status(), IsInvalid("one of a, b"));
}

TEST(Settings, NamesTheMissingHalfOfAPair) {
  EXPECT_THAT(With("1").AllOrNone({"X", "Y"}).status(),
              IsInvalid("GRIDWORKS_Y must be set when GRIDWORKS_X is"));
  EXPECT_TRUE(With("1").AllOrNone({"X"}).value());
  EXPECT_FALSE(With("1").AllOrNone({"Y", "Z"}).value());
}

TEST(WebAddress, WritesTheOriginAsABrowserDoes) {
  EXPECT_EQ(WebAddress::Parse("HTTPS://Example.COM:443/")->Url(), "https://example.com");
  EXPECT_EQ(WebAddress::Parse("http://[::1]:8080")->Origin(), "http://[::1]:8080");
  EXPECT_EQ(WebAddress::Parse("https://example.com/api/v3/")->path, "/api/v3");
  for (const char* url : {"example.com", "ftp://a", "http://", "http://u:p@a", "http://a?q",
                          "http://a#f", "http://a:99999", "http://a b"}) {
    EXPECT_FALSE(WebAddress::Parse(url).ok()) << url;
  }
}

TEST(WebAddress, KnowsLoopbackFromItsLookalikes) {
  for (const char* url : {"http://127.0.0.1", "http://127.9.9.9:1", "http://localhost",
                          "http://app.localhost", "http://[::1]"}) {
    EXPECT_TRUE(WebAddress::Parse(url)->IsLoopback()) << url;
  }
  for (const char* url : {"http://127.0.0.1.example.com", "http://localhost.example.com",
                          "http://notlocalhost", "http://0.0.0.0"}) {
    EXPECT_FALSE(WebAddress::Parse(url)->IsLoopback()) << url;
  }
}

}  // namespace
}  // namespace gridworks
