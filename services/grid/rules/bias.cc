#include "services/grid/rules/bias.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "services/platform/base/errors.h"
#include "services/platform/base/text.h"

namespace gridworks::grid {

absl::StatusOr<Bias> Bias::Parse(absl::string_view text) {
  if (!IsUtf8(text)) return BadFieldSaying("bias", "The bias must be valid UTF-8.");
  // No character is composed of more than four, and the longest emoji has ten.
  constexpr size_t kMaxBytes = 16 * kMaxCharacterBytes;
  const std::optional<std::string> composed = Compose(Trim(text), kMaxBytes);
  if (!composed) {
    return BadFieldSaying("bias", absl::StrCat("The bias must be one character, and this is ",
                                               text.size(), " bytes."));
  }
  const std::u32string characters = *DecodeUtf8(absl::AsciiStrToLower(*composed));
  if (characters.empty()) return Bias();
  if (characters.size() > 1) {
    return BadFieldSaying("bias", absl::StrCat("The bias must be one character, and this is ",
                                               characters.size(), " code points."));
  }
  if (!IsVisible(characters.front())) {
    return BadFieldSaying(
        "bias",
        absl::StrFormat(
            "The bias must be a letter, digit, punctuation mark or symbol, and U+%04X is not.",
            static_cast<uint32_t>(characters.front())));
  }
  return Bias(characters.front());
}

std::string Bias::ToString() const {
  std::string text;
  if (character_) AppendUtf8({&*character_, 1}, text);
  return text;
}

}  // namespace gridworks::grid
