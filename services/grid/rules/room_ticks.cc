#include "services/grid/rules/room_ticks.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/util/time_util.h"
#include "services/grid/rules/stream_rules.h"

namespace gridworks::grid {
namespace {

// Few enough that the grids of many rooms share a batch of the relay.
constexpr int kOffsets = 25;

// The HMACs of a subject and the numbers 0, 1, 2 and so on, as one stream of bits.
class KeyedRandom final : public Random {
 public:
  KeyedRandom(const KeyRing& keys, std::string subject)
      : keys_(keys), subject_(std::move(subject)) {}

  uint64_t operator()() override {
    if (used_ == block_.size()) {
      const std::string mac = keys_.Sign("room grid 1", absl::StrCat(blocks_++, " ", subject_));
      absl::WebSafeBase64Unescape(mac, &block_);
      used_ = 0;
    }
    uint64_t word = 0;
    for (size_t i = 0; i < sizeof word; ++i) {
      word = word << 8 | static_cast<uint8_t>(block_[used_++]);
    }
    return word;
  }

 private:
  const KeyRing& keys_;
  const std::string subject_;
  int blocks_ = 0;
  std::string block_;
  size_t used_ = 0;
};

}  // namespace

absl::Time TickAt(absl::string_view room_id, absl::Time time) {
  uint32_t hash = 0;
  for (const char c : room_id) hash = hash * 31 + c;
  const absl::Duration period = absl::FromChrono(kGridPeriod);
  const absl::Time first = absl::UnixEpoch() + period / kOffsets * (hash % kOffsets);
  return first + absl::Floor(time - first, period);
}

std::optional<Bias> BiasAt(const game::v1::SyncedRoom& room, absl::Time tick) {
  using google::protobuf::util::TimeUtil;
  for (int i = room.biases_size(); i-- > 0;) {
    const game::v1::SyncedRoom::Bias& bias = room.biases(i);
    if (TimeUtil::TimestampToMicroseconds(bias.start_time()) > absl::ToUnixMicros(tick)) continue;
    if (bias.character().empty()) return Bias();
    const absl::StatusOr<Bias> parsed = Bias::Parse(bias.character());
    return parsed.ok() ? std::optional(*parsed) : std::nullopt;
  }
  return std::nullopt;
}

Cells RoomCells(absl::string_view room_id, absl::Time tick, const Bias& bias, const KeyRing& keys) {
  KeyedRandom random(keys,
                     absl::StrCat(room_id, " ", absl::ToUnixMillis(tick), " ", bias.ToString()));
  return RandomCells(bias, random);
}

}  // namespace gridworks::grid
