#include "services/grid/adapter/grid_source.h"

#include <utility>

#include "services/grid/rules/sealed_grid.h"

namespace gridworks::grid {

GridSource::GridSource(EventLoop& event_loop, Random& generator, KeyRing keys, rpc::Channel& game,
                       Metrics& metrics)
    : loop(event_loop),
      random(generator),
      seal_keys(std::move(keys)),
      rooms(loop, game, seal_keys, metrics),
      streams(metrics.Gauge("grid_streams", "Open grid streams, direct and relayed.")),
      tick_lateness(metrics.Histograms("tick_lateness_seconds", "How late grids are made.")
                        .Add({}, Metrics::SecondsBuckets())) {}

const v1::StreamGridsResponse& GridSource::Next(const Bias& bias) {
  SealGrid(RandomCells(bias, random), bias, loop.WallTime(), seal_keys, *response_.mutable_grid());
  return response_;
}

}  // namespace gridworks::grid
