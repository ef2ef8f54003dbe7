#include "clients/loadgen/dialect.h"

#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "gridworks/gateway/v1/frames.pb.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::loadgen {
namespace {

using grid::v1::StreamGridsRequest;
using nlohmann::json;

constexpr const char* kMethod = "gridworks.grid.v1.GridService/StreamGrids";

absl::Status Ended(absl::string_view message) {
  return absl::UnavailableError(absl::StrCat("the stream ended: ", message));
}

class Binary final : public Dialect {
 public:
  std::string Subprotocol() const override { return "gridworks.v1.proto"; }

  std::string Encode(const StreamGridsRequest& request, bool opens) const override {
    gateway::v1::ClientFrame frame;
    frame.set_id(1);
    if (opens) frame.set_method(kMethod);
    frame.set_message(request.SerializeAsString());
    return frame.SerializeAsString();
  }

  absl::StatusOr<Meaning> Decode(absl::string_view message) const override {
    gateway::v1::ServerFrame frame;
    Meaning meaning;
    if (!frame.ParseFromArray(message.data(), static_cast<int>(message.size())) ||
        !meaning.response.ParseFromString(frame.message())) {
      return absl::DataLossError("a frame cannot be parsed");
    }
    if (frame.has_status()) return Ended(frame.status().message());
    return meaning;
  }
};

// Reads the fields by hand: Protobuf's JSON parser would make this client the bottleneck.
class Json : public Dialect {
 public:
  std::string Encode(const StreamGridsRequest& request, bool opens) const override {
    json frame = {{"id", 1}, {"message", json::object()}};
    if (opens) frame["method"] = kMethod;
    if (request.has_paused()) frame["message"]["paused"] = request.paused();
    if (request.has_bias()) frame["message"]["bias"] = request.bias();
    if (!request.room().empty()) frame["message"]["room"] = request.room();
    return frame.dump();
  }

  absl::StatusOr<Meaning> Decode(absl::string_view message) const override {
    try {
      const json frame = json::parse(message.begin(), message.end());
      if (frame.contains("status")) return Ended(frame["status"].value("message", ""));
      const json& event = frame.at("message");
      Meaning meaning;
      if (event.contains("grid")) {
        ReadGrid(event["grid"], *meaning.response.mutable_grid());
      } else {
        meaning.response.mutable_state()->set_paused(event.at("state").at("paused"));
        meaning.response.mutable_state()->set_bias(event["state"].value("bias", ""));
      }
      return meaning;
    } catch (const json::exception& error) {
      return absl::DataLossError(error.what());
    }
  }

 private:
  static void ReadGrid(const json& object, grid::v1::Grid& grid) {
    for (const json& row : object.at("rows")) grid.add_rows(row.get<std::string>());
    grid.set_code(object.value("code", ""));
    grid.set_bias(object.value("bias", ""));
    grid.set_seal(object.value("seal", ""));
    absl::Time time;
    if (absl::ParseTime(absl::RFC3339_full, object.value("generateTime", ""), &time, nullptr)) {
      *grid.mutable_generate_time() = rpc::ToProto(time);
    }
  }
};

// Engine.IO 4's packets: 0 opens, 2 pings, 3 pongs; Socket.IO's 40 connects, and 42 is an event.
class SocketIo final : public Json {
 public:
  std::string Path() const override { return "/socket.io/?EIO=4&transport=websocket"; }
  bool HasGreeting() const override { return true; }

  std::string Encode(const StreamGridsRequest& request, bool opens) const override {
    return absl::StrCat(kEvent, Json::Encode(request, opens), "]");
  }

  absl::StatusOr<Meaning> Decode(absl::string_view message) const override {
    if (absl::ConsumePrefix(&message, kEvent)) return Json::Decode(absl::StripSuffix(message, "]"));
    if (absl::StartsWith(message, "0")) return Meaning{.reply = "40"};
    if (absl::StartsWith(message, "40")) return Meaning{.greeted = true};
    if (message == "2") return Meaning{.reply = "3"};
    return Ended(message);
  }

 private:
  static constexpr absl::string_view kEvent = R"(42["frame",)";
};

}  // namespace

absl::StatusOr<std::unique_ptr<Dialect>> Dialect::Named(absl::string_view name) {
  if (name == "binary") return std::make_unique<Binary>();
  if (name == "json") return std::make_unique<Json>();
  if (name == "socket.io") return std::make_unique<SocketIo>();
  return absl::InvalidArgumentError("--encoding must be binary, json or socket.io");
}

}  // namespace gridworks::loadgen
