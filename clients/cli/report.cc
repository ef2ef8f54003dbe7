#include "clients/cli/report.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace gridworks::cli {

void Report::Print(const char* verdict, absl::string_view part, absl::string_view state,
                   absl::string_view remedy) {
  // libpq's messages run over several lines.
  const std::string line =
      absl::StrJoin(absl::StrSplit(state, absl::ByAnyChar("\n\t"), absl::SkipEmpty()), " ");
  std::cout << absl::StrFormat("%-7s%-12s%s\n", verdict, part, line);
  if (!remedy.empty()) std::cout << absl::StrFormat("%19s%s\n", "", remedy);
  std::cout << std::flush;
}

}  // namespace gridworks::cli
