#pragma once

#include <string>
#include <vector>

#include "gateway/http/message.h"

namespace gridworks::dev_github {

// The page of GET /user/orgs or /user/teams that `request` asks for. `memberships` are "org" or
// "org/team", and a team's member is also its organization's.
http::Response MembershipPage(const http::Request& request,
                              const std::vector<std::string>& memberships, bool teams);

}  // namespace gridworks::dev_github
