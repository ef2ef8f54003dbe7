#include "services/platform/base/text.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cassert>
#include <cstdint>

namespace gridworks {
namespace {

// Takes the first character off `text`. It is negative where the UTF-8 is broken.
UChar32 TakeCharacter(absl::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t length = 0;
  UChar32 character = 0;
  U8_NEXT(bytes, length, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
  text.remove_prefix(length);
  return character;
}

std::optional<std::string> Normalize(const icu::Normalizer2* (*form)(UErrorCode&),
                                     absl::string_view text, size_t max_bytes) {
  if (text.size() > max_bytes) return std::nullopt;
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(error);
  assert(U_SUCCESS(error));
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  normalizer->normalizeUTF8(0, std::string_view(text.data(), text.size()), sink, nullptr, error);
  return result;
}

}  // namespace

std::optional<std::u32string> DecodeUtf8(absl::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    const UChar32 character = TakeCharacter(text);
    if (character < 0) return std::nullopt;
    characters += static_cast<char32_t>(character);
  }
  return characters;
}

bool IsUtf8(absl::string_view text) { return DecodeUtf8(text).has_value(); }

void AppendUtf8(std::u32string_view characters, std::string& text) {
  size_t end = text.size();
  size_t length = 0;
  for (const char32_t character : characters) length += U8_LENGTH(character);
  text.resize(end + length);
  char* bytes = text.data();
  for (const char32_t character : characters) U8_APPEND_UNSAFE(bytes, end, character);
}

absl::string_view Trim(absl::string_view text) {
  const char* begin = nullptr;
  const char* end = nullptr;
  while (!text.empty()) {
    const char* start = text.data();
    if (u_isUWhiteSpace(TakeCharacter(text)) != 0) continue;
    if (begin == nullptr) begin = start;
    end = text.data();
  }
  return begin == nullptr ? text : absl::string_view(begin, end - begin);
}

std::string WithPlainSpaces(absl::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char* start = text.data();
    if (u_isUWhiteSpace(TakeCharacter(text)) != 0) {
      result += ' ';
    } else {
      result.append(start, text.data());
    }
  }
  return result;
}

std::optional<std::string> Compose(absl::string_view text, size_t max_bytes) {
  return Normalize(&icu::Normalizer2::getNFCInstance, text, max_bytes);
}

std::optional<std::string> FoldCase(absl::string_view text, size_t max_bytes) {
  return Normalize(&icu::Normalizer2::getNFKCCasefoldInstance, text, max_bytes);
}

bool IsControl(char32_t character) {
  return (U_GET_GC_MASK(character) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0;
}

bool IsVisible(char32_t character) {
  constexpr uint32_t kClasses = U_GC_L_MASK | U_GC_N_MASK | U_GC_P_MASK | U_GC_S_MASK;
  const auto code = static_cast<UChar32>(character);
  return (U_GET_GC_MASK(code) & kClasses) != 0 &&
         u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0;
}

}  // namespace gridworks
