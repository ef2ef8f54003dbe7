#include "services/game/adapter/sweeper.h"

#include <chrono>
#include <cstdint>

#include "services/game/store/guests.h"
#include "services/platform/base/log.h"

namespace gridworks::game {
namespace {

constexpr std::chrono::hours kInterval{1};
constexpr std::chrono::seconds kRetryDelay{5};

}  // namespace

Sweeper::Sweeper(EventLoop& loop, postgres::Database& database)
    : database_(database), timer_(loop, [this] { Sweep(); }) {
  timer_.Set(loop.Now());
}

void Sweeper::Sweep() {
  database_.Run(&ExpireGuestGames, [this](const absl::StatusOr<int>& expired) {
    if (!expired.ok()) {
      timer_.SetAfter(kRetryDelay);
    } else if (*expired == 0) {
      timer_.SetAfter(kInterval);
    } else {
      LogInfo("expired guests' idle games", {{"games", int64_t{*expired}}});
      Sweep();
    }
  });
}

}  // namespace gridworks::game
