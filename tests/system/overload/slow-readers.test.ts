import { create, toBinary } from "@bufbuild/protobuf";
import { expect, test } from "vitest";

import { ListPaymentsRequestSchema } from "../../../clients/web/src/gen/gridworks/payments/v1/payments_pb.js";
import { newGrid } from "../../support/grids.ts";
import { payerWith } from "../../support/payments.ts";
import { Stack } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";
import { deafConnection } from "../../support/wire.ts";
import { Player, SEQUENCE } from "../game/player.ts";

test("unread replies are dropped, and a client that reads is served", async () => {
  await using stack = await Stack.start({ programs: ["grid", "payments"] });
  // A page of these is about 1 MB, and the service keeps 64 MiB.
  const { token, client } = await payerWith(stack, 1000, { name: "😀".repeat(200) });
  const page = create(ListPaymentsRequestSchema, { pageSize: 1000 });
  const method = "gridworks.payments.v1.PaymentService/ListPayments";
  using deaf = deafConnection(stack.payments, token);
  for (let sent = 0; sent < 70; sent++) {
    await deaf.call(method, toBinary(ListPaymentsRequestSchema, page));
  }

  expect((await client.listPayments(page)).payments).toHaveLength(1000);
  const labels = { method, code: "RESOURCE_EXHAUSTED" };
  await until("a drop", () => stack.payments.metric("gridworks_rpc_calls_total", labels));
  expect(await stack.payments.metric("gridworks_open_calls")).toBeLessThan(68);
});

test("a crowd of watchers skips versions, and ends on the last", async () => {
  await using stack = await Stack.start({ programs: ["game"] });
  const player = new Player(stack.game);
  const { id } = await player.create(SEQUENCE);
  const watches = Array.from({ length: 500 }, () => player.watch(id));
  await Promise.all(watches.map((watch) => watch.next()));

  const reset = () => player.play(id, { case: "reset", value: {} });
  await Promise.all(Array.from({ length: 40 }, reset));
  await Promise.all(watches.map((watch) => watch.next((game) => game.version === 41)));
  expect(watches[0]!.items.length).toBeLessThan(41);
});

test("with nobody reading its log, a service drops lines, counts them and serves on", async () => {
  await using stack = await Stack.start({ programs: ["grid"] });
  const dropped = () => stack.grid.metric("gridworks_log_lines_dropped_total");
  expect(await dropped()).toBe(0);
  stack.grid.readLog(false);
  while ((await dropped()) === 0) {
    await Promise.all(Array.from({ length: 500 }, () => newGrid(stack.grid)));
  }
  expect((await newGrid(stack.grid)).rows).toHaveLength(10);
  stack.grid.readLog(true);
  expect(stack.grid.logs.length).toBeGreaterThan(0);
});
