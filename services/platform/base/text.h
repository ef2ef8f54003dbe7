#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/string_view.h"

// Unicode text, held as UTF-8. A character is one code point.

namespace gridworks {

inline constexpr size_t kMaxCharacterBytes = 4;

// The characters of `text`, or nothing if it is not well-formed UTF-8.
std::optional<std::u32string> DecodeUtf8(absl::string_view text);

bool IsUtf8(absl::string_view text);

void AppendUtf8(std::u32string_view characters, std::string& text);

// Without Unicode white space at either end.
absl::string_view Trim(absl::string_view text);

// With a space in place of each white-space character, such as a tab or a line break.
std::string WithPlainSpaces(absl::string_view text);

// The next two sort each run of combining marks, in time that grows with the square of its length.
// So they take a limit, and give nothing for a text of more than `max_bytes`.

// In normal form C, where "e" and a combining acute accent become "é".
std::optional<std::string> Compose(absl::string_view text, size_t max_bytes);

// In the form that texts share when they differ only in letter case, width or composition.
std::optional<std::string> FoldCase(absl::string_view text, size_t max_bytes);

// Whether `character` is a control character or a line or paragraph separator.
bool IsControl(char32_t character);

// Whether `character` is a letter, a digit, a punctuation mark or a symbol, and can be seen.
bool IsVisible(char32_t character);

}  // namespace gridworks
