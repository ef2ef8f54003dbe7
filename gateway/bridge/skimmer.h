#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace gridworks::gateway {

// Whom to answer about a frame.
struct FrameHead {
  // 0 if it could not be read.
  uint32_t id = 0;
  bool has_method = false;
};

// Finds the head of a frame that is too large, too deep or too broken to parse, wherever in the
// frame its fields are. It looks at each byte at most once, and keeps no more than a few.
class Skimmer {
 public:
  virtual ~Skimmer() = default;

  // Takes the frame in pieces of any size.
  virtual void Read(absl::string_view piece) = 0;
  virtual FrameHead head() const = 0;
};

class JsonSkimmer final : public Skimmer {
 public:
  void Read(absl::string_view piece) override;
  FrameHead head() const override { return head_; }

  size_t max_depth() const { return max_depth_; }
  // An empty list or object counts twice.
  size_t values() const { return values_; }

 private:
  void ReadOutsideString(char c);
  void Keep(char c);
  void EndMember();

  FrameHead head_;
  // The start of the frame's current member, as in `"id":7`.
  std::string member_;
  size_t depth_ = 0;
  size_t max_depth_ = 0;
  size_t values_ = 1;
  bool in_string_ = false;
  bool escaped_ = false;
};

class BinarySkimmer final : public Skimmer {
 public:
  void Read(absl::string_view piece) override;
  // Empty unless the bytes are whole fields: what is read from other bytes is an accident.
  FrameHead head() const override;

 private:
  void OnTag(uint64_t tag);
  void OnValue(uint64_t value);

  FrameHead head_;
  uint64_t varint_ = 0;
  int varint_bits_ = 0;
  // Of the field whose value or length comes next; 0 if a tag does.
  uint64_t tag_ = 0;
  uint64_t bytes_to_skip_ = 0;
  size_t open_groups_ = 0;
  bool broken_ = false;
};

}  // namespace gridworks::gateway
