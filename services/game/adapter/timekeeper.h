#pragma once

#include "services/platform/loop/event_loop.h"
#include "services/platform/postgres/database.h"

namespace gridworks::game {

// Keeps the matches' clock running, and ends those whose limits pass.
class Timekeeper {
 public:
  Timekeeper(EventLoop& loop, postgres::Database& database);

 private:
  Task<void> Tick();

  postgres::Database& database_;
  Timer timer_;
};

}  // namespace gridworks::game
