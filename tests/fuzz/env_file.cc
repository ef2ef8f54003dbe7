#include "services/platform/base/env_file.h"

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {

// A file means the same with Windows' line ends, and every refusal names its line.
void Fuzz(const std::string& input) {
  const auto variables = ParseEnvFile(input);
  assert(variables.ok() || absl::StartsWith(variables.status().message(), ".env line "));
  if (absl::StrContains(input, '\r')) return;
  assert(ParseEnvFile(absl::StrReplaceAll(input, {{"\n", "\r\n"}})) == variables);
}

}  // namespace gridworks
