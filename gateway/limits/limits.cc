#include "gateway/limits/limits.h"

#include <chrono>

#include "absl/strings/str_cat.h"
#include "services/platform/base/errors.h"

namespace gridworks::gateway {
namespace {

using namespace std::chrono_literals;

// An address is sized for an office of 200 people, each with a few tabs.
constexpr size_t kMaxPlacesOfNetwork = 1000;
constexpr size_t kMaxPlacesOfOwner = 200;

// Nobody knows when a place will be free.
constexpr auto kPlaceRetryDelay = 5s;

constexpr const char* kNetwork = "your network address";
constexpr const char* kOwner = "you";

std::string NetworkKey(const Party& party) {
  if (party.network.empty()) return "";
  return absl::StrCat(party.is_user ? "users at " : "guests at ", party.network);
}

bool CountsAs(Expense expense, Expense rule) {
  return expense == Expense::kSignIn ? rule == expense : rule <= expense;
}

}  // namespace

Limits::Place::~Place() {
  for (auto* count : counts_) {
    if (count != nullptr && --count->second == 0) limits_->places_.erase(std::string(count->first));
  }
}

Limits::Limits(const EventLoop& loop, Metrics& metrics, size_t max_connections)
    : loop_(loop),
      refusals_(metrics.Counters("rate_limited_total", "Requests refused, by the limit they met.")),
      max_guest_places_(max_connections - max_connections / 10),
      rules_{
          {Expense::kCall, "calls", Rate(10'000, 500us), Rate(5000, 1ms)},
          {Expense::kWrite, "writes", Rate(4000, 5ms), Rate(1000, 20ms)},
          // In the 30 days that a guest's game lasts, one address cannot fill half of their room.
          {Expense::kNewGame, "new games", Rate(1000, 1min), Rate(200, 10s)},
          // A sign-in counts twice: as it begins, and as it returns from GitHub.
          {Expense::kSignIn, "sign-in attempts", Rate(600, 500ms), Rate(120, 5s)}} {}

absl::Status Limits::Spend(const Party& party, Expense expense) {
  const Instant now = loop_.Now();
  const std::string network = NetworkKey(party);
  // The slowest rule first, so that the delay is long enough for the others too.
  for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule) {
    if (!CountsAs(expense, rule->expense)) continue;
    const Instant::duration own = rule->by_owner.Wait(party.owner, now);
    const Instant::duration shared = rule->by_network.Wait(network, now);
    if (own > 0s || shared > 0s) {
      return Refuse(rule->what, own >= shared ? kOwner : kNetwork, std::max(own, shared));
    }
  }
  for (Rule& rule : rules_) {
    if (!CountsAs(expense, rule.expense)) continue;
    if (!party.owner.empty()) rule.by_owner.Charge(party.owner, now);
    if (!network.empty()) rule.by_network.Charge(network, now);
  }
  return absl::OkStatus();
}

absl::StatusOr<Limits::Place> Limits::Enter(const Party& party) {
  struct Room {
    std::string key;
    size_t size;
    const char* who;
  };
  const std::array<Room, 3> rooms = {
      {{party.owner, kMaxPlacesOfOwner, kOwner},
       {NetworkKey(party), kMaxPlacesOfNetwork, kNetwork},
       {party.is_user ? "" : "guests", max_guest_places_, "guests"}}};
  Place place(*this);
  for (size_t i = 0; i < rooms.size(); ++i) {
    if (rooms[i].key.empty()) continue;
    place.counts_[i] = &*places_.try_emplace(rooms[i].key).first;
    if (++place.counts_[i]->second > rooms[i].size) {
      return Refuse("open sockets and calls", rooms[i].who, kPlaceRetryDelay);
    }
  }
  return place;
}

absl::Status Limits::Refuse(const char* what, const char* who, Instant::duration wait) {
  refusals_.Add({{"limit", what}}).Increment();
  return TooMany(absl::StrCat("too many ", what, " from ", who, "; try again in ",
                              std::chrono::ceil<std::chrono::seconds>(wait).count(), " s"),
                 std::chrono::ceil<std::chrono::milliseconds>(wait));
}

}  // namespace gridworks::gateway
