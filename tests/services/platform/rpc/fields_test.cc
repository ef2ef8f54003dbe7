#include "services/platform/rpc/fields.h"

#include "gridworks/grid/v1/grid.pb.h"
#include "services/platform/rpc/messages.h"
#include "tests/services/platform/matchers.h"

namespace gridworks::rpc {
namespace {

TEST(ParseRequest, NamesTheFieldWithBrokenUtf8) {
  grid::v1::VerifyGridRequest request;
  // grid { rows: "a"  rows: "\xFF" }
  EXPECT_THAT(ParseRequest("\x0A\x06\x0A\x01\x61\x0A\x01\xFF", request),
              IsInvalid("grid.rows: must be valid UTF-8"));
  EXPECT_THAT(ParseRequest("\x0A\x7F", request), IsInvalid("not a gridworks.grid.v1.VerifyGrid"));
}

TEST(ParseId, TakesAUuidAsItIsPasted) {
  EXPECT_EQ(ParseId(" 0A1B2C3D-0000-4000-8000-00000000FFFF\n", "f").value(),
            "0a1b2c3d-0000-4000-8000-00000000ffff");
  for (const char* id :
       {"", "7", "0a1b2c3d-0000-4000-8000-00000000fffg", "0a1b2c3d-0000-4000-8000-00000000ffff0"}) {
    EXPECT_THAT(ParseId(id, "game_id").status(), IsInvalid("game_id: must be a UUID"));
  }
}

TEST(ParseRequestId, IsOptionalAndBounded) {
  EXPECT_EQ(ParseRequestId("").value(), std::nullopt);
  EXPECT_TRUE(ParseRequestId(std::string(128, 'x')).ok());
  EXPECT_THAT(ParseRequestId(std::string(129, 'x')).status(), IsInvalid("request_id"));
  EXPECT_THAT(ParseRequestId(std::string("a\0b", 3)).status(), IsInvalid("request_id"));
}

TEST(ParsePageSize, HasADefaultAndACeiling) {
  EXPECT_EQ(ParsePageSize(0).value(), 50);
  EXPECT_EQ(ParsePageSize(7).value(), 7);
  EXPECT_EQ(ParsePageSize(1001).value(), 1000);
  EXPECT_THAT(ParsePageSize(-1).status(), IsInvalid("page_size"));
}

TEST(PageToken, WorksForItsOwnListAlone) {
  const KeyRing keys({std::string(32, 'k')});
  const PageKey key{absl::FromUnixMicros(1'800'000'000'000'001), "id"};
  const std::string token = MakePageToken(keys, "mine", key);
  EXPECT_EQ(ParsePageToken(keys, "mine", token).value(), key);
  EXPECT_EQ(ParsePageToken(keys, "mine", "").value(), std::nullopt);
  EXPECT_THAT(ParsePageToken(keys, "yours", token).status(), IsInvalid("page_token"));
  EXPECT_THAT(ParsePageToken(keys, "mine", "x" + token).status(), IsInvalid("page_token"));
}

}  // namespace
}  // namespace gridworks::rpc
