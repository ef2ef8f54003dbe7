#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gateway/bridge/bridge.h"
#include "gateway/http/websocket.h"
#include "services/platform/rpc/channel.h"

// What surrounds the bridge, in a form that a test can look at and drive.

namespace gridworks::gateway {

struct FakeChannel final : rpc::Channel {
  struct Record {
    rpc::CallOptions options;
    // Null once the call has been destroyed.
    rpc::CallObserver* observer;
    std::vector<std::string> requests;
    bool half_closed = false;
  };

  class Call final : public rpc::Call {
   public:
    explicit Call(Record& record) : record_(record) {}
    ~Call() override { record_.observer = nullptr; }
    void Send(std::string bytes) override { record_.requests.push_back(std::move(bytes)); }
    void HalfClose() override { record_.half_closed = true; }

   private:
    Record& record_;
  };

  std::unique_ptr<rpc::Call> Start(const rpc::CallOptions& options,
                                   rpc::CallObserver& observer) override {
    calls.push_back({options, &observer});
    return std::make_unique<Call>(calls.back());
  }

  std::deque<Record> calls;
};

struct FakeSocket final : http::WebSocket {
  void Send(absl::string_view message, Type /*type*/) override { sent.emplace_back(message); }
  void Close(http::CloseCode code, const char* /*reason*/) override { closed = code; }

  std::vector<std::string> sent;
  std::optional<http::CloseCode> closed;
};

// Answers when the test calls `waiting`.
struct SlowCredentials final : Credentials {
  explicit SlowCredentials(Callback& slot) : waiting(slot) {}
  void Get(Callback done) override { waiting = std::move(done); }

  Callback& waiting;
};

}  // namespace gridworks::gateway
