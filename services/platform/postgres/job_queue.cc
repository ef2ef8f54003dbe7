#include "services/platform/postgres/job_queue.h"

#include <algorithm>
#include <utility>

namespace gridworks::postgres {

bool JobQueue::HasRoomFor(const Job& job) const {
  const auto party = parties_.find(job.context.party);
  const bool is_guest = job.context.token && job.context.token->owner.is_guest();
  return size_ < kMaxJobs - (is_guest ? kPlacesKeptForUsers : 0) &&
         (party == parties_.end() || party->second.waiting.size() < kMaxJobsOfOneParty);
}

void JobQueue::Push(Job job, Clock::time_point now) {
  // To refuse a watcher's read would only bring the watcher back with more work. Such jobs are few,
  // so each is a party by itself, and waits long.
  const bool is_own = job.context.party.empty();
  if (is_own) job.context.party = std::to_string(++own_jobs_);
  Party& party = parties_[job.context.party];
  if (party.waiting.empty()) party.waiting_since = now;

  const bool is_standing = now - party.waiting_since > kStandingAfter ||
                           (!turns_.empty() && now - turns_since_ > kStandingAfter);
  const Clock::duration wait = is_standing && !is_own ? kShortWait : kLongWait;
  // Half of the caller's time is kept for the work, so that none starts only to be cut off.
  job.give_up_time = now + std::min(wait, (job.context.deadline - now) / 2);

  const bool was_ready = IsReady(party);
  party.waiting.push_back(std::move(job));
  ++size_;
  if (!was_ready && IsReady(party)) GiveTurn(party, now);
}

Job JobQueue::Pop() {
  Party& party = *turns_.front();
  Job job = std::move(party.waiting.front());
  party.waiting.pop_front();
  --size_;
  party.running += WeightOf(job);
  turns_.pop_front();
  if (IsReady(party)) turns_.push_back(&party);
  return job;
}

void JobQueue::Finish(const Job& job, Clock::time_point now) {
  Party& party = parties_.at(job.context.party);
  const bool was_ready = IsReady(party);
  party.running -= WeightOf(job);
  if (!was_ready && IsReady(party)) GiveTurn(party, now);
  if (party.running == 0 && party.waiting.empty()) parties_.erase(job.context.party);
}

std::vector<Job> JobQueue::TakeOverdue(Clock::time_point time) {
  std::vector<Job> overdue;
  for (auto& [name, party] : parties_) {
    const auto is_late = [time](const Job& job) { return job.give_up_time <= time; };
    std::ranges::copy_if(party.waiting, std::back_inserter(overdue), is_late);
    std::erase_if(party.waiting, is_late);
  }
  size_ -= overdue.size();
  std::erase_if(turns_, [](const Party* party) { return party->waiting.empty(); });
  absl::erase_if(parties_, [](const auto& entry) {
    return entry.second.running == 0 && entry.second.waiting.empty();
  });
  return overdue;
}

void JobQueue::GiveTurn(Party& party, Clock::time_point now) {
  if (turns_.empty()) turns_since_ = now;
  turns_.push_back(&party);
}

}  // namespace gridworks::postgres
