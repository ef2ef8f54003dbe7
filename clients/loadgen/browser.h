#pragma once

#include <string>

#include "clients/loadgen/dialect.h"
#include "clients/loadgen/grid_check.h"
#include "clients/loadgen/run.h"
#include "clients/loadgen/tally.h"
#include "clients/loadgen/websocket.h"
#include "services/platform/base/random.h"

namespace gridworks::loadgen {

// Watches grids on a websocket of its own, checks each one, and now and then pauses or sets a bias.
// A grid's delay is from when it was due, by the server's clock, until it was read, by this one's.
class Browser final : public Client {
 public:
  // What all of a run's browsers share.
  struct Setting {
    MainLoop& loop;
    Tally& tally;
    Random& random;
    const Dialect& dialect;
    Websocket::Target target;
    // The chance that a grid makes its browser act.
    double action_chance = 0;
  };

  // `room` is empty for a private grid. In a room it only pauses, and expects no bias.
  Browser(const Setting& setting, std::string room);

  void CountOverdue() override;

 private:
  void Open();
  void OnMessage(absl::string_view message);
  void OnGrid(const grid::v1::Grid& grid);
  void OnState(const grid::v1::StreamState& state);
  void Act();
  void SetPaused(bool paused);

  const Setting& setting_;
  const std::string room_;
  bool ready_ = false;
  // As the server last confirmed them.
  bool paused_ = false;
  std::string bias_;
  Cadence cadence_;
  Timer resume_;
  Websocket socket_;
};

}  // namespace gridworks::loadgen
