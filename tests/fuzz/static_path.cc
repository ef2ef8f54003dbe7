#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "gateway/http/static_files.h"
#include "tests/fuzz/fuzz.h"

namespace gridworks {
namespace {

// A web root with secrets beside it, hidden in it, and linked from it.
http::StaticFiles LoadRoot() {
  namespace fs = std::filesystem;
  const fs::path base = fs::temp_directory_path() / ("gridworks-fuzz-" + std::to_string(getpid()));
  fs::create_directories(base / "root/assets");
  for (const char* name : {"index.html", "assets/a.js", "assets/a.js.gz", "assets/a.js.br"}) {
    std::ofstream(base / "root" / name) << "public";
  }
  for (const char* name : {"secret", "root/.env"}) std::ofstream(base / name) << "secret";
  fs::create_symlink(base / "secret", base / "root/link");
  fs::create_directory_symlink(base, base / "root/up");
  http::StaticFiles files = http::StaticFiles::Load(base / "root").value();
  fs::remove_all(base);
  return files;
}

}  // namespace

// The input's first line is the target, and the rest is the value of the headers that matter.
void Fuzz(const std::string& input) {
  static const http::StaticFiles files = LoadRoot();
  const std::string value = input.substr(input.find('\n') + 1);
  const http::Request request{.target = input.substr(0, input.find('\n')),
                              .headers = {{"Accept-Encoding", value}, {"If-None-Match", value}}};
  const auto response = files.Serve(request.Path(), request);
  assert(!response || response->status == 304 || *response->body == "public");
}

}  // namespace gridworks
