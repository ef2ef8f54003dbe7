#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "services/platform/base/settings.h"

namespace gridworks::cli {

// The folders that hold PostgreSQL's `program`, by major version. Debian keeps them off PATH.
using PostgresVersions = std::map<int, std::filesystem::path>;
PostgresVersions FindPostgres(const Settings& settings, const std::string& program);

// The folder of the newest. Where there is none it is empty, which leaves the program to PATH.
std::filesystem::path Newest(const PostgresVersions& versions);

}  // namespace gridworks::cli
