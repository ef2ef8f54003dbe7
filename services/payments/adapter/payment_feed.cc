#include "services/payments/adapter/payment_feed.h"

#include <utility>

#include "absl/strings/str_split.h"
#include "services/payments/store/payment_store.h"

namespace gridworks::payments {
namespace {

// Past this many unread changes, a fresh list is the cheaper way to catch up.
constexpr size_t kMaxUnreadChanges = 1000;

}  // namespace

class PaymentFeed::Watcher final : public rpc::Handler {
 public:
  Watcher(PaymentFeed& feed, std::string owner, rpc::Responder& responder)
      : feed_(feed), owner_(std::move(owner)), responder_(responder) {
    feed_.audiences_[owner_].responders.insert(&responder_);
    feed_.watchers_.Increment();
  }

  ~Watcher() override {
    feed_.watchers_.Decrement();
    feed_.audiences_.at(owner_).responders.erase(&responder_);
    feed_.Advance(owner_);
  }

 private:
  PaymentFeed& feed_;
  std::string owner_;
  rpc::Responder& responder_;
};

PaymentFeed::PaymentFeed(postgres::Database& database, Metrics& metrics)
    : database_(database), watchers_(metrics.Gauge("watchers", "Open watch streams.")) {
  database_.Listen({kChangeChannel, std::bind_front(&PaymentFeed::OnChange, this), [this] {
                      for (const auto& [owner, audience] : audiences_) audience.Send();
                    }});
}

std::unique_ptr<rpc::Handler> PaymentFeed::Watch(const auth::Owner& owner,
                                                 rpc::Responder& responder) {
  responder.Send(v1::WatchPaymentsResponse());
  return std::make_unique<Watcher>(*this, owner.id(), responder);
}

void PaymentFeed::Audience::Send(const v1::WatchPaymentsResponse& response) const {
  for (rpc::Responder* responder : responders) responder->Send(response);
}

void PaymentFeed::OnChange(const std::string& payload) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(payload, ' ');
  const auto& [id, owner] = parts;
  const auto found = audiences_.find(owner);
  if (found == audiences_.end()) return;
  Audience& audience = found->second;
  audience.changed_ids.push_back(id);
  if (audience.changed_ids.size() > kMaxUnreadChanges) {
    audience.changed_ids.clear();
    audience.Send();
  }
  Advance(owner);
}

// Starts the audience's next read, or forgets an audience that has left.
void PaymentFeed::Advance(const std::string& owner) {
  Audience& audience = audiences_.at(owner);
  if (audience.reading) return;
  if (audience.responders.empty()) {
    audiences_.erase(owner);
    return;
  }
  if (audience.changed_ids.empty()) return;
  audience.reading = true;
  database_.Run(
      [owner, ids = std::exchange(audience.changed_ids, {})](postgres::Connection& connection) {
        return PaymentStore(connection, auth::Owner::Parse(owner).value()).GetAll(ids);
      },
      [this, owner, &audience](absl::StatusOr<std::vector<v1::Payment>> payments) {
        if (!payments.ok()) audience.Send();
        for (v1::Payment& payment : std::move(payments).value_or(std::vector<v1::Payment>())) {
          v1::WatchPaymentsResponse response;
          *response.mutable_payment() = std::move(payment);
          audience.Send(response);
        }
        audience.reading = false;
        Advance(owner);
      });
}

}  // namespace gridworks::payments
