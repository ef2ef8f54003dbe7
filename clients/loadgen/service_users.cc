#include "clients/loadgen/service_users.h"

#include <functional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gridworks/game/v1/game.pb.h"
#include "gridworks/payments/v1/payments.pb.h"
#include "services/platform/auth/token.h"
#include "services/platform/base/random.h"

namespace gridworks::loadgen {
namespace {

std::string NewAuthorization(const ServiceSetting& setting) {
  const auto id = static_cast<int64_t>(SecureRandom()() >> 2) + 1;
  return "Bearer " + auth::MintToken(setting.token_keys,
                                     {.owner = auth::Owner::User("loadgen.invalid", id),
                                      .expire_time = setting.loop.WallTime() + absl::Hours(24)});
}

class ServiceUser : public Client, private rpc::CallObserver {
 public:
  ServiceUser(const ServiceSetting& setting, Role role)
      : setting_(setting),
        role_(role),
        authorization_(NewAuthorization(setting)),
        service_(setting.service) {}

 protected:
  // Sends one write, and calls Wrote() when it is answered.
  virtual void Write() = 0;

  // For when the account is set up.
  void Begin(const google::protobuf::Message& watch_request) {
    if (!role_.watches) {
      BecomeReady();
      return;
    }
    watch_ = setting_.service.Start({.method = &rpc::MethodTaking(*watch_request.GetDescriptor()),
                                     .authorization = authorization_},
                                    *this);
    watch_->Send(watch_request.SerializeAsString());
    watch_->HalfClose();
  }

  void Wrote(bool is_right) {
    if (!is_right) setting_.tally.Fail("a write's answer does not show the write");
    setting_.tally.Count(absl::FromChrono(setting_.loop.Now() - write_start_));
    StartWrite();
  }

  // A failure is counted, and ends this user's work.
  template <typename Response>
  void Call(rpc::UnaryClient& client, const google::protobuf::Message& request,
            std::function<void(const Response&)> then) {
    client.Invoke<Response>(request,
                            {.authorization = authorization_, .timeout = std::chrono::seconds(10)},
                            [this, then = std::move(then)](const absl::StatusOr<Response>& reply) {
                              if (reply.ok()) {
                                then(*reply);
                              } else {
                                setting_.tally.Fail(reply.status().ToString());
                              }
                            });
  }

  rpc::UnaryClient& service() { return service_; }
  int writes() const { return writes_; }

 private:
  void BecomeReady() {
    ready_ = true;
    ++setting_.tally.ready_clients;
    if (role_.writes) StartWrite();
  }

  void StartWrite() {
    ++writes_;
    write_start_ = setting_.loop.Now();
    Write();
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

  const ServiceSetting& setting_;
  const Role role_;
  const std::string authorization_;
  bool ready_ = false;
  int writes_ = 0;
  Instant write_start_;
  rpc::UnaryClient service_;
  std::unique_ptr<rpc::Call> watch_;
};

class Payer final : public ServiceUser {
 public:
  Payer(const ServiceSetting& setting, Role role)
      : ServiceUser(setting, role), grid_service_(setting.grid_service) {
    request_.set_name("Monthly rent");
    request_.set_amount("1250.00");
    Call<grid::v1::GenerateGridResponse>(grid_service_, grid::v1::GenerateGridRequest(),
                                         [this](const auto& response) {
                                           *request_.mutable_grid() = response.grid();
                                           Begin(payments::v1::WatchPaymentsRequest());
                                         });
  }

 private:
  void Write() override {
    request_.set_request_id(RandomHex(16));
    Call<payments::v1::CreatePaymentResponse>(service(), request_, [this](const auto& response) {
      Wrote(response.payment().grid().seal() == request_.grid().seal());
    });
  }

  rpc::UnaryClient grid_service_;
  payments::v1::CreatePaymentRequest request_;
};

class Player final : public ServiceUser {
 public:
  Player(const ServiceSetting& setting, Role role) : ServiceUser(setting, role) {
    game::v1::CreateGameRequest create;
    create.mutable_marker_board();
    Call<game::v1::CreateGameResponse>(service(), create, [this](const auto& response) {
      request_.set_game_id(response.game().id());
      game::v1::WatchGameRequest watch;
      watch.set_game_id(response.game().id());
      Begin(watch);
    });
  }

 private:
  void Write() override {
    request_.set_request_id(RandomHex(16));
    request_.mutable_cycle()->set_cell(absl::StrCat("A", (writes() % 10) + 1));
    Call<game::v1::PlayMoveResponse>(service(), request_, [this](const auto& response) {
      Wrote(response.game().version() == writes() + 1);
    });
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
