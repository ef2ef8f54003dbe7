#include "services/platform/rpc/outbox.h"

#include <gtest/gtest.h>

namespace gridworks::rpc {
namespace {

std::string Drain(Outbox& outbox) {
  std::string all;
  while (!outbox.empty()) all += outbox.Pop() + " ";
  return all;
}

TEST(Outbox, ASlowReaderGetsEveryStateAndOnlyTheNewestGrid) {
  Outbox outbox;
  outbox.PushLatest("grid1");
  outbox.Push("state1");
  outbox.PushLatest("grid2");
  outbox.PushLatest("grid3");
  outbox.Push("state2");
  EXPECT_EQ(Drain(outbox), "state1 grid3 state2 ");
  EXPECT_EQ(outbox.bytes(), 0U);
}

TEST(Outbox, WhatHasLeftIsNotReplaced) {
  Outbox outbox;
  outbox.PushLatest("grid1");
  outbox.Push("state");
  EXPECT_EQ(outbox.Pop(), "grid1");
  outbox.PushLatest("grid2");
  EXPECT_EQ(Drain(outbox), "state grid2 ");
}

TEST(Outbox, EmptyMessagesTakeRoom) {
  Outbox outbox;
  outbox.Push("");
  EXPECT_GT(outbox.bytes(), 0U);
}

}  // namespace
}  // namespace gridworks::rpc
