#pragma once

#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "services/platform/rpc/channel.h"

namespace gridworks::rpc {

// Keeps the calls that are made, for a test to answer.
struct FakeChannel final : Channel {
  struct Record {
    CallOptions options;
    // Null once the call has been destroyed.
    CallObserver* observer;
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

  std::unique_ptr<rpc::Call> Start(const CallOptions& options, CallObserver& observer) override {
    calls.push_back({options, &observer});
    return std::make_unique<Call>(calls.back());
  }

  std::deque<Record> calls;
};

}  // namespace gridworks::rpc
