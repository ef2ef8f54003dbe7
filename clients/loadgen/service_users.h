#pragma once

#include <memory>

#include "clients/loadgen/run.h"
#include "clients/loadgen/tally.h"
#include "services/platform/base/key_ring.h"
#include "services/platform/rpc/channel.h"

// Users of the payments and game services, over gRPC. Each is a new account. A writer sends its
// next write as soon as the last is answered; a watcher keeps a stream open on its own records.

namespace gridworks::loadgen {

// What all of a run's users share.
struct ServiceSetting {
  EventLoop& loop;
  Tally& tally;
  KeyRing token_keys;
  rpc::Channel& service;
  rpc::Channel& grid_service;
};

struct Role {
  bool writes = false;
  bool watches = false;
};

// Creates payments.
std::unique_ptr<Client> NewPayer(const ServiceSetting& setting, Role role);

// Cycles the cells of a marker board.
std::unique_ptr<Client> NewPlayer(const ServiceSetting& setting, Role role);

}  // namespace gridworks::loadgen
