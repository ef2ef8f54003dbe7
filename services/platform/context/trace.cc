#include "services/platform/context/trace.h"

#include <re2/re2.h>

#include "absl/strings/str_cat.h"
#include "services/platform/base/random.h"

namespace gridworks {

Trace Trace::From(absl::string_view traceparent, absl::string_view alias) {
  // A version, the trace's id, the parent's id and flags. A later version may add more.
  static const LazyRE2 kForm = {R"([0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(-.{0,200})?)"};
  static const LazyRE2 kForbidden = {R"(^ff|^00.{54}|^..-0{32}|^.{36}0{16})"};
  static const LazyRE2 kAlias = {"[[:graph:]]{1,64}"};
  const std::string offered(traceparent);
  const bool valid = RE2::FullMatch(offered, *kForm) && !RE2::PartialMatch(offered, *kForbidden);
  Trace trace{valid ? "00" + offered.substr(2, 53)
                    : absl::StrCat("00-", RandomHex(16), "-", RandomHex(8), "-00")};
  trace.alias = std::string(RE2::FullMatch(std::string(alias), *kAlias) ? alias : trace.id());
  return trace;
}

}  // namespace gridworks
