#include "services/grid/rules/sealed_grid.h"

#include <array>
#include <charconv>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "services/platform/base/text.h"

namespace gridworks::grid {
namespace {

constexpr absl::string_view kPurpose = "grid seal 1";

// Payments keep their seals, so this form can never change. Each text follows its length, so that
// no two grids share a form; Protobuf's own encoding makes no promise to stay the same.
std::string SealedForm(const v1::Grid& grid) {
  std::string form;
  form.reserve(256);
  absl::StrAppend(&form, grid.generate_time().seconds(), ".", grid.generate_time().nanos());
  const auto append = [&](const std::string& text) {
    std::array<char, 24> length{' '};
    char* end = std::to_chars(&length[1], &length.back(), text.size()).ptr;
    *end++ = ':';
    form.append(length.data(), end - length.data()).append(text);
  };
  append(grid.code());
  append(grid.bias());
  for (const std::string& row : grid.rows()) append(row);
  return form;
}

}  // namespace

void SealGrid(const Cells& cells, const Bias& bias, absl::Time time, const KeyRing& keys,
              v1::Grid& grid) {
  grid.clear_rows();
  for (size_t row = 0; row < kSide; ++row) {
    AppendUtf8({&cells[row * kSide], kSide}, *grid.add_rows());
  }
  const int64_t milliseconds = absl::ToUnixMillis(time);
  const int64_t seconds = milliseconds / 1000;
  grid.mutable_generate_time()->set_seconds(seconds);
  grid.mutable_generate_time()->set_nanos(static_cast<int32_t>(milliseconds % 1000 * 1'000'000));
  grid.set_code(CodeAt(cells, static_cast<int>(seconds % 60)));
  grid.set_bias(bias.ToString());
  grid.set_seal(keys.Sign(kPurpose, SealedForm(grid)));
}

bool HasValidSeal(const v1::Grid& grid, const KeyRing& keys) {
  return keys.Verify(kPurpose, SealedForm(grid), grid.seal());
}

}  // namespace gridworks::grid
