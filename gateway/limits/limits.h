#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "gateway/limits/rate.h"
#include "services/platform/metrics/metrics.h"

namespace gridworks::gateway {

// What a request asks for. Each of the first three also counts as those before it.
enum class Expense { kCall, kWrite, kNewGame, kSignIn };

// Whom a request is counted against. No limit goes by a part that is empty.
struct Party {
  std::string network;
  std::string owner;
  // Users and others are counted apart, so that no guest can use up the room of the users at the
  // same address.
  bool is_user = false;
};

// What one client address and one owner may ask of this replica. A refusal is RESOURCE_EXHAUSTED
// with a retry delay, and costs its party nothing.
class Limits {
 public:
  // A place for one socket or open call, held until it is destroyed.
  class Place {
   public:
    Place(Place&& other) noexcept
        : limits_(other.limits_), counts_(std::exchange(other.counts_, {})) {}
    ~Place();

   private:
    friend class Limits;
    explicit Place(Limits& limits) : limits_(&limits) {}

    Limits* limits_;
    std::array<std::pair<const std::string, size_t>*, 3> counts_{};
  };

  // A tenth of `max_connections` is kept for users.
  Limits(const EventLoop& loop, Metrics& metrics, size_t max_connections);

  absl::Status Spend(const Party& party, Expense expense);
  absl::StatusOr<Place> Enter(const Party& party);

 private:
  struct Rule {
    Expense expense;
    const char* what;
    Rate by_network;
    Rate by_owner;
  };

  absl::Status Refuse(const char* what, const char* who, Instant::duration wait);

  const EventLoop& loop_;
  prometheus::Family<prometheus::Counter>& refusals_;
  const size_t max_guest_places_;
  std::vector<Rule> rules_;
  absl::node_hash_map<std::string, size_t> places_;
};

}  // namespace gridworks::gateway
