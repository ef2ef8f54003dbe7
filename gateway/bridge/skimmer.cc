#include "gateway/bridge/skimmer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "gridworks/gateway/v1/frames.pb.h"

namespace gridworks::gateway {
namespace {

// Enough for the name of a member and the longest id.
constexpr size_t kMaxMemberBytes = 32;

// Protobuf's wire types, which are the low three bits of a tag.
enum WireType : uint64_t { kVarint, kFixed64, kDelimited, kStartGroup, kEndGroup, kFixed32 };

constexpr uint64_t Tag(uint64_t field, WireType type) { return field << 3 | type; }

}  // namespace

void JsonSkimmer::Read(absl::string_view piece) {
  for (const char c : piece) {
    if (!in_string_) {
      ReadOutsideString(c);
      continue;
    }
    Keep(c);
    if (std::exchange(escaped_, false)) continue;
    escaped_ = c == '\\';
    in_string_ = c != '"';
  }
}

void JsonSkimmer::ReadOutsideString(char c) {
  if (c == '{' || c == '[') {
    Keep(c);
    max_depth_ = std::max(max_depth_, ++depth_);
    ++values_;
  } else if (c == '}' || c == ']') {
    EndMember();
    if (depth_ > 0) --depth_;
  } else if (c == ',') {
    EndMember();
    ++values_;
  } else if (!absl::ascii_isspace(c) || (!member_.empty() && absl::ascii_isdigit(member_.back()))) {
    // A space after a digit is kept, so that 1 2 does not become 12.
    Keep(c);
    in_string_ = c == '"';
  }
}

void JsonSkimmer::Keep(char c) {
  if (depth_ == 1 && member_.size() < kMaxMemberBytes) member_ += c;
}

void JsonSkimmer::EndMember() {
  if (depth_ != 1) return;
  absl::string_view rest = member_;
  if (absl::ConsumePrefix(&rest, R"("id":)")) {
    if (!absl::SimpleAtoi(rest, &head_.id)) head_.id = 0;
  } else if (absl::ConsumePrefix(&rest, R"("method":")")) {
    head_.has_method = !absl::StartsWith(rest, "\"");
  }
  member_.clear();
}

void BinarySkimmer::Read(absl::string_view piece) {
  while (!piece.empty() && !broken_) {
    if (bytes_to_skip_ > 0) {
      const size_t skipped = std::min<uint64_t>(bytes_to_skip_, piece.size());
      piece.remove_prefix(skipped);
      bytes_to_skip_ -= skipped;
      continue;
    }
    const uint64_t byte = static_cast<unsigned char>(piece.front());
    piece.remove_prefix(1);
    varint_ |= (byte & 0x7f) << varint_bits_;
    varint_bits_ += 7;
    if (byte < 0x80) {
      varint_bits_ = 0;
      const uint64_t varint = std::exchange(varint_, 0);
      tag_ == 0 ? OnTag(varint) : OnValue(varint);
    } else if (varint_bits_ >= 64) {
      broken_ = true;
    }
  }
}

FrameHead BinarySkimmer::head() const {
  const bool whole =
      !broken_ && varint_bits_ == 0 && tag_ == 0 && bytes_to_skip_ == 0 && open_groups_ == 0;
  return whole ? head_ : FrameHead();
}

void BinarySkimmer::OnTag(uint64_t tag) {
  const uint64_t type = tag & 7;
  if (tag >> 3 == 0 || type > kFixed32 || (type == kEndGroup && open_groups_ == 0)) {
    broken_ = true;
  } else if (type == kVarint || type == kDelimited) {
    tag_ = tag;
  } else if (type == kFixed32 || type == kFixed64) {
    bytes_to_skip_ = type == kFixed32 ? 4 : 8;
  } else {
    type == kStartGroup ? ++open_groups_ : --open_groups_;
  }
}

void BinarySkimmer::OnValue(uint64_t value) {
  const uint64_t tag = std::exchange(tag_, 0);
  if ((tag & 7) == kDelimited) bytes_to_skip_ = value;
  if (open_groups_ > 0) return;
  if (tag == Tag(v1::ClientFrame::kIdFieldNumber, kVarint)) head_.id = static_cast<uint32_t>(value);
  if (tag == Tag(v1::ClientFrame::kMethodFieldNumber, kDelimited)) head_.has_method = value > 0;
}

}  // namespace gridworks::gateway
