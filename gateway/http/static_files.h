#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gateway/http/message.h"

namespace gridworks::http {

// The web client, read into memory at start-up. A request only ever picks from that table, so no
// path can lead outside the root, and no request waits for the disk.
class StaticFiles {
 public:
  // Leaves out hidden files and symbolic links. NAME.br and NAME.gz are encodings of NAME.
  static absl::StatusOr<StaticFiles> Load(const std::filesystem::path& root);

  // The file at `path`, which is still percent-encoded, in the smallest encoding that `request`
  // accepts; or 304 if the client has that already.
  std::optional<Response> Serve(absl::string_view path, const Request& request) const;

 private:
  struct File {
    std::shared_ptr<const std::string> content;
    std::string etag;
  };

  absl::flat_hash_map<std::string, File> files_;
};

}  // namespace gridworks::http
