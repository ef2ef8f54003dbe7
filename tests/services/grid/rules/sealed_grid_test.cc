#include "services/grid/rules/sealed_grid.h"

#include <gtest/gtest.h>

#include <functional>
#include <vector>

namespace gridworks::grid {
namespace {

class SealedGrid : public testing::Test {
 protected:
  SealedGrid() {
    Cells cells;
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = U'a' + i % 23;
    SealGrid(cells, *Bias::Parse("a"), absl::FromUnixMicros(1'800'000'036'789'999), keys_, grid_);
  }

  const KeyRing keys_{{std::string(32, 'k')}};
  v1::Grid grid_;
};

// Stored payments hold seals like this one.
TEST_F(SealedGrid, KeepsItsForm) {
  EXPECT_EQ(grid_.rows(1), "klmnopqrst");
  EXPECT_EQ(grid_.generate_time().nanos(), 789'000'000);
  EXPECT_EQ(grid_.code(), "44");
  EXPECT_EQ(grid_.seal(), "-RjGiw5mmgVR4VtzxtkF-8u-XFINUG-NwveiBiIyzHw");
}

TEST_F(SealedGrid, VerifiesOnlyUnderItsKey) {
  EXPECT_TRUE(HasValidSeal(grid_, keys_));
  EXPECT_FALSE(HasValidSeal(grid_, KeyRing({std::string(32, 'x')})));
}

TEST_F(SealedGrid, FailsIfAnyByteChanges) {
  const std::string bytes = grid_.SerializeAsString();
  int still_grids = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 1;
    v1::Grid grid;
    if (!grid.ParseFromString(changed)) continue;
    ++still_grids;
    EXPECT_FALSE(HasValidSeal(grid, keys_)) << "byte " << i;
  }
  EXPECT_GT(still_grids, 150);
}

TEST_F(SealedGrid, FailsIfItsPartsAreRearranged) {
  const std::vector<std::function<void(v1::Grid&)>> changes = {
      [](v1::Grid& grid) { grid.mutable_rows()->SwapElements(0, 1); },
      [](v1::Grid& grid) { grid.mutable_rows()->RemoveLast(); },
      [](v1::Grid& grid) { grid.add_rows(""); },
      [](v1::Grid& grid) {
        grid.mutable_rows(0)->push_back(grid.rows(1).front());
        grid.mutable_rows(1)->erase(0, 1);
      },
      [](v1::Grid& grid) {
        grid.set_code(grid.code() + grid.bias());
        grid.clear_bias();
      },
      [](v1::Grid& grid) { grid.clear_generate_time(); },
      [](v1::Grid& grid) { grid.clear_seal(); },
  };
  for (size_t i = 0; i < changes.size(); ++i) {
    v1::Grid grid = grid_;
    changes[i](grid);
    EXPECT_FALSE(HasValidSeal(grid, keys_)) << "change " << i;
  }
}

}  // namespace
}  // namespace gridworks::grid
