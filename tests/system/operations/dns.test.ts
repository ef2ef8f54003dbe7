import dgram from "node:dgram";
import { once } from "node:events";

import { expect, test } from "vitest";

import { BridgeSocket } from "../../support/bridge.ts";
import { newGrid } from "../../support/grids.ts";
import { failure } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";

/** A name server on loopback, to which every name is either 127.0.0.1 or unknown. */
async function startNameServer() {
  const socket = dgram.createSocket("udp4");
  const state = { resolves: false, lookups: 0 };
  socket.on("message", (query, client) => {
    const end = query.indexOf(0, 12) + 5;
    const wantsIpv4 = query.readUInt16BE(end - 4) === 1;
    if (wantsIpv4 && query.includes("\x04grid\x04test\0")) state.lookups++;
    const answers = state.resolves && wantsIpv4 ? ["c00c000100010000000000047f000001"] : [];
    const header = `818${state.resolves ? 0 : 3}0001000${answers.length}00000000`;
    const parts = [query.subarray(0, 2), Buffer.from(header, "hex"), query.subarray(12, end)];
    socket.send([...parts, Buffer.from(answers.join(""), "hex")], client.port, client.address);
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return Object.assign(state, {
    port: socket.address().port,
    [Symbol.dispose]: () => void socket.close(),
  });
}

test("a name that does not resolve is looked up again without backing off", async () => {
  using dns = await startNameServer();
  await using stack = await Stack.start({ programs: ["grid"] });
  await stack.gateway.start({
    GRID_ADDR: `dns://127.0.0.1:${dns.port}/grid.test:${stack.grid.port}`,
  });
  using socket = await BridgeSocket.open(stack.url);
  expect((await failure(newGrid(socket))).code).toBe("Unavailable");

  // With gRPC's own backoff, so many lookups would take a quarter of an hour.
  await until("lookups", () => dns.lookups >= 16);
  dns.resolves = true;
  await until("a grid", () => newGrid(socket));
});
