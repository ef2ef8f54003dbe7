#include "services/game/rules/match_clock.h"

#include "google/protobuf/util/time_util.h"
#include "services/game/rules/match_progress.h"

namespace gridworks::game {
namespace {

// A number that changes exactly when a new wait begins.
int StepOf(const stored::Match& match) {
  enum { kInviting, kPlacing, kSecondPlacing, kFirstPlacing, kFiring };
  if (!match.second_seat_taken()) return kInviting;
  const bool first = match.first().has_fleet();
  const bool second = match.second().has_fleet();
  if (first && second) return kFiring + ShotCount(match);
  // One limit covers all the placing, or to withdraw a fleet would win time. A claim, though, is
  // earned by a day of being ready.
  if (match.move_time_limit() != 0 || first == second) return kPlacing;
  return first ? kSecondPlacing : kFirstPlacing;
}

}  // namespace

absl::Duration Waited(const stored::Match& match, absl::Time update_time, const Moment& now) {
  const stored::Match::Wait& wait = match.wait();
  const absl::Duration before =
      absl::Microseconds(wait.step() == StepOf(match) ? wait.waited() : 0);
  const absl::Duration down_since = now.downtime - absl::Microseconds(wait.downtime());
  return before + (now.time - update_time) - down_since;
}

void CarryWait(absl::Time update_time, const Moment& now, stored::Match& match) {
  if (!IsBetweenFriends(match)) return;
  const int step = StepOf(match);
  const absl::Duration waited =
      step == match.wait().step() ? Waited(match, update_time, now) : absl::ZeroDuration();
  stored::Match::Wait& wait = *match.mutable_wait();
  wait.set_step(step);
  wait.set_waited(absl::ToInt64Microseconds(waited));
  wait.set_downtime(absl::ToInt64Microseconds(now.downtime));
}

std::optional<absl::Duration> TimeToMove(const stored::Match& match, absl::Duration waited) {
  if (match.move_time_limit() == 0) return std::nullopt;
  if (!IsAwaited(match, v1::SEAT_FIRST) && !IsAwaited(match, v1::SEAT_SECOND)) return std::nullopt;
  return absl::Microseconds(match.move_time_limit()) - waited;
}

std::optional<absl::Duration> TimeToClaim(const stored::Match& match, Seat seat,
                                          absl::Duration waited) {
  if (match.move_time_limit() != 0 || seat == kSpectator) return std::nullopt;
  if (IsAwaited(match, seat) || !IsAwaited(match, Other(seat))) return std::nullopt;
  return kWaitBeforeClaim - waited;
}

void TimeOut(stored::Match& match) {
  const bool first_is_late = IsAwaited(match, v1::SEAT_FIRST);
  // A rematch seats its second player unasked, and nobody loses a match that they never wanted.
  if (!match.second().has_fleet() && (first_is_late || match.is_rematch())) {
    match.set_called_off(true);
    match.mutable_first()->set_resigned(true);
    return;
  }
  match.set_timed_out(true);
  MutableSideOf(match, first_is_late ? v1::SEAT_FIRST : v1::SEAT_SECOND).set_resigned(true);
}

void ShowClock(const stored::Match& match, absl::Duration waited, absl::Time now, v1::Match& view) {
  using google::protobuf::util::TimeUtil;
  const auto after = [now](absl::Duration left) {
    return TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(now + left));
  };
  if (match.move_time_limit() != 0) {
    *view.mutable_move_time_limit() = TimeUtil::MicrosecondsToDuration(match.move_time_limit());
  }
  if (const auto left = TimeToMove(match, waited)) *view.mutable_move_deadline() = after(*left);
  if (const auto left = TimeToClaim(match, view.your_seat(), waited)) {
    *view.mutable_claim_win_time() = after(*left);
  }
}

}  // namespace gridworks::game
