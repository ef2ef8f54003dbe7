#include "services/platform/base/env_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/base/text.h"

namespace gridworks {
namespace {

bool IsName(absl::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name.front()) &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

// As in a shell, single quotes keep everything, and double quotes let \ escape ", \ and $.
absl::StatusOr<std::string> ReadQuoted(absl::string_view text) {
  const char quote = text.front();
  std::string value;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == quote) {
      const absl::string_view rest = Trim(text.substr(i + 1));
      if (rest.empty() || absl::StartsWith(rest, "#")) return value;
      return absl::InvalidArgumentError("there is text after the closing quote");
    }
    if (quote == '"' && text[i] == '\\' && i + 1 < text.size() &&
        absl::StrContains(R"("\$)", text[i + 1])) {
      ++i;
    }
    value += text[i];
  }
  return absl::InvalidArgumentError("the quote is not closed on this line");
}

absl::StatusOr<std::string> ReadValue(absl::string_view text) {
  const absl::string_view trimmed = Trim(text);
  if (absl::StartsWith(trimmed, "\"") || absl::StartsWith(trimmed, "'")) return ReadQuoted(trimmed);
  if (absl::StartsWith(trimmed, "“") || absl::StartsWith(trimmed, "‘")) {
    return absl::InvalidArgumentError("the value is in curly quotes; use straight ones");
  }
  const size_t comment = std::min(text.find(" #"), text.find("\t#"));
  return std::string(Trim(text.substr(0, comment)));
}

absl::Status ReadLine(absl::string_view line, Variables& variables) {
  if (!IsUtf8(line) || absl::StrContains(line, '\0')) {
    return absl::InvalidArgumentError("this is not UTF-8 text; save the file as UTF-8");
  }
  if (!absl::ConsumePrefix(&line, "export ")) absl::ConsumePrefix(&line, "export\t");
  const size_t equals = line.find('=');
  const absl::string_view name = Trim(line.substr(0, equals));
  if (equals == absl::string_view::npos || !IsName(name)) {
    return absl::InvalidArgumentError("expected NAME=value");
  }
  ASSIGN_OR_RETURN(const std::string value, ReadValue(line.substr(equals + 1)));
  // A blank left over from .env-example does not contradict a value given elsewhere in the file.
  std::string& known = variables[std::string(name)];
  if (known.empty()) known = value;
  if (value.empty() || value == known) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(name, " already has another value above; keep one of them"));
}

}  // namespace

absl::StatusOr<Variables> ParseEnvFile(absl::string_view text) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  const std::string unix_text = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  Variables variables;
  int number = 0;
  for (const absl::string_view raw_line : absl::StrSplit(unix_text, '\n')) {
    ++number;
    const absl::string_view line = Trim(raw_line);
    if (line.empty() || absl::StartsWith(line, "#")) continue;
    if (const absl::Status status = ReadLine(line, variables); !status.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(".env line ", number, ": ", status.message()));
    }
  }
  return variables;
}

}  // namespace gridworks
