#pragma once

#include "absl/strings/string_view.h"
#include "gateway/http/message.h"

namespace gridworks::dev_github {

// The "pick a name" page, whose form posts back to its own URL. `complaint` is our own sentence
// about the last try, or empty; nothing that a visitor typed is ever put in the page.
http::Response NamePage(absl::string_view complaint, bool with_organizations);

}  // namespace gridworks::dev_github
