#include "clients/loadgen/service_users.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gridworks/game/v1/game.rpc.h"
#include "gridworks/grid/v1/grid.rpc.h"
#include "gridworks/payments/v1/payments.rpc.h"
#include "services/platform/auth/token.h"
#include "services/platform/base/random.h"
#include "services/platform/rpc/unary_client.h"

namespace gridworks::loadgen {
namespace {

std::string NewAuthorization(const ServiceSetting& setting) {
  const auto id = static_cast<int64_t>(SecureRandom()() >> 2) + 1;
  return "Bearer " + auth::MintToken(setting.token_keys,
                                     {.owner = auth::Owner::User("loadgen.invalid", id),
                                      .expire_time = setting.loop.WallTime() + absl::Hours(24)});
}

constexpr std::chrono::seconds kTimeout{10};

class ServiceUser : public Client, private rpc::CallObserver {
 public:
  ServiceUser(const ServiceSetting& setting, Role role)
      : setting_(setting),
        context_{.authorization = NewAuthorization(setting)},
        service_(setting.service),
        role_(role),
        start_(setting.loop, [this] { Spawn(setting_.loop, Report(SetUp())); }) {
    start_.SetAfter({});
  }

 protected:
  // Makes what the user needs, and calls Begin().
  virtual Task<absl::Status> SetUp() = 0;
  // Sends write number `count`, and says whether its answer shows it.
  virtual Task<absl::StatusOr<bool>> Write(int count) = 0;

  void Begin(const google::protobuf::Message& watch_request) {
    if (!role_.watches) return BecomeReady();
    watch_ = setting_.service.Start({.method = &rpc::MethodTaking(*watch_request.GetDescriptor()),
                                     .authorization = context_.authorization},
                                    *this);
    watch_->Send(watch_request.SerializeAsString());
    watch_->HalfClose();
  }

  const ServiceSetting& setting_;
  const Context context_;
  rpc::UnaryClient service_;

 private:
  // A failure is counted, and ends this user's work.
  Task<void> Report(Task<absl::Status> work) {
    const absl::Status status = co_await std::move(work);
    if (!status.ok()) setting_.tally.Fail(status.ToString());
  }

  void BecomeReady() {
    ready_ = true;
    ++setting_.tally.ready_clients;
    if (role_.writes) Spawn(setting_.loop, Report(KeepWriting()));
  }

  Task<absl::Status> KeepWriting() {
    for (int count = 1;; ++count) {
      const Instant start = setting_.loop.Now();
      CO_ASSIGN_OR_RETURN(const bool is_right, co_await Write(count));
      if (!is_right) setting_.tally.Fail("a write's answer does not show the write");
      setting_.tally.Count(absl::FromChrono(setting_.loop.Now() - start));
    }
  }

  void OnMessage(absl::string_view /*bytes*/) override {
    if (!ready_) {
      BecomeReady();
    } else if (role_.writes) {
      ++setting_.tally.watch_messages;
    } else {
      setting_.tally.Fail("a watcher was woken by another user's write");
    }
  }

  void OnStatus(const absl::Status& status) override {
    setting_.tally.Fail(absl::StrCat("a watch ended: ", status.ToString()));
  }

  const Role role_;
  bool ready_ = false;
  Timer start_;
  std::unique_ptr<rpc::Call> watch_;
};

class Payer final : public ServiceUser {
 public:
  using ServiceUser::ServiceUser;

 private:
  Task<absl::Status> SetUp() override {
    const grid::v1::GenerateGridRequest generate;
    CO_ASSIGN_OR_RETURN(const auto made, co_await grid_service_.Call(context_, generate, kTimeout));
    request_.set_name("Monthly rent");
    request_.set_amount("1250.00");
    *request_.mutable_grid() = made.grid();
    Begin(payments::v1::WatchPaymentsRequest());
    co_return absl::OkStatus();
  }

  Task<absl::StatusOr<bool>> Write(int /*count*/) override {
    request_.set_request_id(RandomHex(16));
    CO_ASSIGN_OR_RETURN(const auto saved, co_await service_.Call(context_, request_, kTimeout));
    co_return saved.payment().grid().seal() == request_.grid().seal();
  }

  rpc::UnaryClient grid_service_{setting_.grid_service};
  payments::v1::CreatePaymentRequest request_;
};

class Player final : public ServiceUser {
 public:
  using ServiceUser::ServiceUser;

 private:
  Task<absl::Status> SetUp() override {
    game::v1::CreateGameRequest create;
    create.mutable_marker_board();
    CO_ASSIGN_OR_RETURN(const auto made, co_await service_.Call(context_, create, kTimeout));
    request_.set_game_id(made.game().id());
    game::v1::WatchGameRequest watch;
    watch.set_game_id(made.game().id());
    Begin(watch);
    co_return absl::OkStatus();
  }

  Task<absl::StatusOr<bool>> Write(int count) override {
    request_.set_request_id(RandomHex(16));
    request_.mutable_cycle()->set_cell(absl::StrCat("A", (count % 10) + 1));
    CO_ASSIGN_OR_RETURN(const auto played, co_await service_.Call(context_, request_, kTimeout));
    co_return played.game().version() == count + 1;
  }

  game::v1::PlayMoveRequest request_;
};

}  // namespace

std::unique_ptr<Client> NewPayer(const ServiceSetting& setting, Role role) {
  return std::make_unique<Payer>(setting, role);
}

std::unique_ptr<Client> NewPlayer(const ServiceSetting& setting, Role role) {
  return std::make_unique<Player>(setting, role);
}

}  // namespace gridworks::loadgen
