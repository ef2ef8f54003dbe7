#pragma once

#include <chrono>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/platform/base/env_file.h"

namespace gridworks {

// The GRIDWORKS_* variables. Names are given here without that prefix, an empty value counts as
// none, and every error names the variable.
class Settings {
 public:
  static constexpr absl::string_view kPrefix = "GRIDWORKS_";

  // The environment, over the working directory's .env if there is one.
  static absl::StatusOr<Settings> Load();

  // `variables` has the prefixes.
  explicit Settings(Variables variables) : variables_(std::move(variables)) {}

  std::optional<std::string> Find(absl::string_view name) const;
  std::string Text(absl::string_view name, absl::string_view fallback) const;
  absl::StatusOr<std::string> Required(absl::string_view name) const;
  absl::StatusOr<int> Integer(absl::string_view name, int fallback, int min, int max) const;
  absl::StatusOr<int> Port(absl::string_view name, int fallback) const;
  absl::StatusOr<bool> Flag(absl::string_view name, bool fallback) const;
  absl::StatusOr<std::chrono::milliseconds> Duration(absl::string_view name,
                                                     std::chrono::milliseconds fallback) const;

  // The entries between commas, trimmed and in lower case.
  std::vector<std::string> List(absl::string_view name) const;

  // One of `choices`, given in any letter case. The first is the default.
  absl::StatusOr<std::string> Choice(absl::string_view name,
                                     std::initializer_list<absl::string_view> choices) const;

  // Whether `names` are set. It is an error for only some of them to be.
  absl::StatusOr<bool> AllOrNone(std::initializer_list<absl::string_view> names) const;

  // Every variable, with its prefix.
  const Variables& variables() const { return variables_; }

 private:
  Variables variables_;
};

// INVALID_ARGUMENT that reads "GRIDWORKS_<name> <complaint>".
absl::Status BadSetting(absl::string_view name, absl::string_view complaint);

}  // namespace gridworks
