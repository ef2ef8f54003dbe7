#pragma once

#include "absl/strings/string_view.h"

// The two halves of a response whose body comes bit by bit. For the loop's thread only.

namespace gridworks::http {

// It outlives its source, and never calls or destroys the source from inside one of these.
class BodyWriter {
 public:
  virtual ~BodyWriter() = default;

  // `bytes` is not empty. A client that lets too much pile up is disconnected.
  virtual void Write(absl::string_view bytes) = 0;

  // Ends the response after what is queued. Nothing may be written afterwards.
  virtual void End() = 0;
};

// Destroyed when the response has ended, or its client has gone.
class BodySource {
 public:
  virtual ~BodySource() = default;

  // The server is stopping: finish up, and end.
  virtual void OnDrain() = 0;
};

}  // namespace gridworks::http
