#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace gridworks::game {

// Room for the name of any cell or ship, even in full-width letters.
inline constexpr size_t kMaxWordBytes = 40;

// A caller's text as an error may repeat it. A status travels in a header, so it must stay short.
inline std::string Quote(absl::string_view text) {
  if (text.size() > kMaxWordBytes) return absl::StrCat("a text of ", text.size(), " bytes");
  return absl::StrCat("\"", absl::Utf8SafeCHexEscape(text), "\"");
}

}  // namespace gridworks::game
