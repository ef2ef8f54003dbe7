#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <limits>
#include <memory>

#include "absl/strings/str_cat.h"
#include "gateway/bridge/codec.h"
#include "gateway/bridge/grid_json.h"
#include "gateway/http/json.h"
#include "services/platform/base/status_macros.h"
#include "services/platform/rpc/messages.h"

namespace gridworks::gateway {
namespace {

namespace protobuf = google::protobuf;
using nlohmann::json;

// The API's deepest message has five levels. Writing JSON out again takes stack for each.
constexpr size_t kMaxDepth = 32;

// The largest request, a fleet, has about 40. Protobuf's parser spends a microsecond or more on
// each.
constexpr size_t kMaxValues = 1000;

constexpr const char* kTypePrefix = "type.googleapis.com";

std::string TypeUrl(const protobuf::Descriptor& type) {
  return absl::StrCat(kTypePrefix, "/", type.full_name());
}

absl::Status CheckShape(absl::string_view frame) {
  JsonSkimmer skimmer;
  skimmer.Read(frame);
  if (skimmer.max_depth() > kMaxDepth) {
    return absl::InvalidArgumentError(
        absl::StrCat("the frame is nested more than ", kMaxDepth, " levels deep"));
  }
  if (skimmer.values() > kMaxValues) {
    return absl::InvalidArgumentError(absl::StrCat("the frame has over ", kMaxValues, " values"));
  }
  return absl::OkStatus();
}

absl::Status ReadField(const std::string& name, const json& value, v1::ClientFrame& frame) {
  if (value.is_null() || name == "id") return absl::OkStatus();
  if (name == "method" || name == "traceparent") {
    if (!value.is_string()) return rpc::BadField(name, "must be a string");
    *(name == "method" ? frame.mutable_method() : frame.mutable_traceparent()) =
        value.get<std::string>();
  } else if (name == "message") {
    frame.set_message(value.dump());
  } else if (name == "halfClose" || name == "half_close" || name == "cancel") {
    if (!value.is_boolean()) return rpc::BadField(name, "must be true or false");
    name == "cancel" ? frame.set_cancel(value) : frame.set_half_close(value);
  } else {
    return rpc::BadField(name.substr(0, 100),
                         "a frame has only id, method, message, halfClose, cancel and traceparent");
  }
  return absl::OkStatus();
}

class Json final : public Codec {
 public:
  http::WebSocket::Type type() const override { return http::WebSocket::Type::kText; }

  absl::Status DecodeFrame(absl::string_view bytes, v1::ClientFrame& frame) const override {
    RETURN_IF_ERROR(CheckShape(bytes));
    // With a callback, this parser would take time in the square of the number of objects.
    const json object =
        json::parse(bytes.begin(), bytes.end(), nullptr, /*allow_exceptions=*/false);
    if (!object.is_object()) {
      return absl::InvalidArgumentError("the frame is not a JSON object of well-formed Unicode");
    }
    const json id = object.value("id", json());
    if (!id.is_number_unsigned() || id.get<uint64_t>() > std::numeric_limits<uint32_t>::max()) {
      return rpc::BadField("id", "must be a whole number from 1 to 4294967295");
    }
    frame.set_id(id.get<uint32_t>());
    for (const auto& field : object.items()) {
      RETURN_IF_ERROR(ReadField(field.key(), field.value(), frame));
    }
    return absl::OkStatus();
  }

  std::unique_ptr<Skimmer> NewSkimmer() const override { return std::make_unique<JsonSkimmer>(); }

  absl::StatusOr<std::string> DecodeMessage(const protobuf::Descriptor& type,
                                            const std::string& message) const override {
    if (!message.starts_with('{')) return rpc::BadField("message", "must be a JSON object");
    std::string bytes;
    const auto status =
        protobuf::util::JsonToBinaryString(resolver_.get(), TypeUrl(type), message, &bytes);
    if (status.ok()) return bytes;
    return rpc::BadField("message", absl::StrCat("is not a ", type.name(), ": ",
                                                 std::string(status.message()).substr(0, 200)));
  }

  std::string EncodeMessage(uint32_t id, const protobuf::Descriptor& type,
                            absl::string_view bytes) const override {
    std::string text = StreamedGridAsJson(type, bytes);
    if (text.empty()) text = ToJson(type, bytes);
    if (text.empty()) {
      return EncodeStatus(0, absl::InternalError("a response could not be written as JSON"));
    }
    return absl::StrCat(R"({"id":)", id, R"(,"message":)", text, "}");
  }

  std::string EncodeStatus(uint32_t id, const absl::Status& status) const override {
    const json body = {{"code", status.raw_code()}, {"message", std::string(status.message())}};
    return http::ToText({{"id", id}, {"status", body}});
  }

 private:
  // Empty after a failure. The watchers of one game get the same message one after another, so the
  // last result is kept.
  const std::string& ToJson(const protobuf::Descriptor& type, absl::string_view bytes) const {
    thread_local struct {
      const protobuf::Descriptor* type;
      std::string bytes;
      std::string text;
    } last;
    if (last.type != &type || last.bytes != bytes) {
      last = {&type, std::string(bytes)};
      const auto status = protobuf::util::BinaryToJsonString(resolver_.get(), TypeUrl(type),
                                                             last.bytes, &last.text);
      if (!status.ok()) last.text.clear();
    }
    return last.text;
  }

  std::unique_ptr<protobuf::util::TypeResolver> resolver_{
      protobuf::util::NewTypeResolverForDescriptorPool(kTypePrefix,
                                                       protobuf::DescriptorPool::generated_pool())};
};

}  // namespace

const Codec& JsonCodec() {
  static const Json codec;
  return codec;
}

}  // namespace gridworks::gateway
