#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gateway/bridge/bridge.h"

namespace gridworks::gateway {

// The calls of one websocket, under the rules of proto/gridworks/gateway/v1/frames.proto.
class Session final : public http::WebSocketHandler {
 public:
  // A page has about five open.
  static constexpr size_t kMaxCalls = 64;

  Session(Bridge& bridge, http::WebSocket& socket, const Codec& codec,
          std::shared_ptr<Credentials> credentials);
  ~Session() override;

  void OnMessage(absl::string_view bytes) override;
  void OnOversizedPiece(absl::string_view piece, bool last) override;
  void OnDrain() override;

 private:
  struct OpenCall;

  OpenCall* Find(uint32_t id);
  void Open(const v1::ClientFrame& frame);
  absl::StatusOr<const Bridge::Method*> Admit(absl::string_view method_name) const;
  absl::Status Feed(OpenCall& call, const v1::ClientFrame& frame);
  void StartIfReady(OpenCall& call);
  void StartWaitingCalls(const absl::StatusOr<std::string>& authorization);

  // Sends the call's status, and destroys it.
  void End(OpenCall& call, const absl::Status& status);

  // Reports a frame that was dropped.
  void Complain(FrameHead frame, const absl::Status& status);
  void SendStatus(uint32_t id, const absl::Status& status);
  void CloseIfDrained();

  Bridge& bridge_;
  http::WebSocket& socket_;
  const Codec& codec_;
  std::shared_ptr<Credentials> credentials_;
  // In the order opened.
  std::vector<std::unique_ptr<OpenCall>> calls_;
  // Set while an oversized frame passes.
  std::unique_ptr<Skimmer> oversized_;
  uint32_t highest_id_ = 0;
  bool draining_ = false;
};

}  // namespace gridworks::gateway
