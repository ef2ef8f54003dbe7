#include "services/platform/postgres/tool_address.h"

#include <libpq-fe.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace gridworks::postgres {

ToolAddress::ToolAddress(const Address& address) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(address.conninfo().c_str(), nullptr), &PQconninfoFree);
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    const absl::string_view name = option->keyword;
    if (name == "password") password = option->val;
    if (name == "application_name" ||
        (name == "fallback_application_name" && application_name.empty())) {
      application_name = option->val;
    }
    // That is how libpq marks a secret.
    if (*option->dispchar == '*') continue;
    absl::StrAppend(&conninfo, " ", name, "='",
                    absl::StrReplaceAll(option->val, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
  }
}

}  // namespace gridworks::postgres
