#include "gateway/connect/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "services/platform/rpc/messages.h"

namespace gridworks::gateway {
namespace {

// The 16 asks for gzip's header in place of zlib's.
constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr int kMemoryLevel = 8;

void Aim(z_stream& stream, absl::string_view from, std::string& to) {
  stream.next_in = reinterpret_cast<const Bytef*>(from.data());
  stream.avail_in = static_cast<uInt>(from.size());
  stream.next_out = reinterpret_cast<Bytef*>(to.data());
  stream.avail_out = static_cast<uInt>(to.size());
}

}  // namespace

// At the fastest level, since it runs on the event loop.
std::string Gzip(absl::string_view bytes) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindowBits, kMemoryLevel,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  Aim(stream, bytes, packed);
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

absl::StatusOr<std::string> Gunzip(absl::string_view bytes, size_t max_bytes) {
  z_stream stream{};
  inflateInit2(&stream, kGzipWindowBits);
  std::string plain(max_bytes + 1, '\0');
  Aim(stream, bytes, plain);
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
  inflateEnd(&stream);
  if (!is_whole && stream.total_out <= max_bytes)
    return rpc::Malformed("the request is not valid gzip");
  return plain.substr(0, stream.total_out);
}

}  // namespace gridworks::gateway
