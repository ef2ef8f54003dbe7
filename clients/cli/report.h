#pragma once

#include "absl/strings/string_view.h"

namespace gridworks::cli {

// The findings of `gridworks status`, printed as they come.
class Report {
 public:
  void Well(absl::string_view part, absl::string_view state) { Print("ok", part, state, ""); }

  // It works, and there is something to do all the same.
  void Note(absl::string_view part, absl::string_view advice) { Print("note", part, advice, ""); }

  void Wrong(absl::string_view part, absl::string_view state, absl::string_view remedy) {
    all_well_ = false;
    Print("WRONG", part, state, remedy);
  }

  bool all_well() const { return all_well_; }

 private:
  static void Print(const char* verdict, absl::string_view part, absl::string_view state,
                    absl::string_view remedy);

  bool all_well_ = true;
};

}  // namespace gridworks::cli
