#include "services/grid/rules/stream_rules.h"

#include <algorithm>

namespace gridworks::grid {

void StreamRules::SetPaused(bool paused, Instant now) {
  // After a long pause the beat starts afresh; after a short one it is kept.
  if (paused_ && !paused && due_) due_ = std::max(*due_, now);
  paused_ = paused;
}

StreamRules::Instant::duration StreamRules::LockRemaining(Instant now) const {
  return std::max(unlock_time_, now) - now;
}

bool StreamRules::SetBias(const Bias& bias, Instant now) {
  if (bias == bias_) return true;
  if (now < unlock_time_) return false;
  bias_ = bias;
  if (bias.character()) unlock_time_ = now + kBiasLock;
  return true;
}

bool StreamRules::TakeGrid(Instant now) {
  const Instant due = due_.value_or(now);
  if (paused_ || now < due) return false;
  // Counting from when it was due, not from now, keeps lateness from adding up. Beats that were
  // missed altogether are skipped.
  due_ = due + ((now - due) / kGridPeriod + 1) * kGridPeriod;
  return true;
}

std::optional<StreamRules::Instant> StreamRules::next_grid_time() const {
  return paused_ ? std::nullopt : due_;
}

}  // namespace gridworks::grid
