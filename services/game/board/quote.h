#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace gridworks::game {

// A caller's text as an error may repeat it. A status travels in a header, so it must stay short.
inline std::string Quote(absl::string_view text) {
  constexpr size_t kMaxBytes = 40;
  if (text.size() > kMaxBytes) return absl::StrCat("a text of ", text.size(), " bytes");
  return absl::StrCat("\"", absl::Utf8SafeCHexEscape(text), "\"");
}

}  // namespace gridworks::game
