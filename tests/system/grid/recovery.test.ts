import { describe, expect, test } from "vitest";

import { BridgeSocket } from "../../support/bridge.ts";
import { GridStream, newGrid, streamedGrid } from "../../support/grids.ts";
import { failure, gridClient } from "../../support/grpc.ts";
import { TcpProxy } from "../../support/proxy.ts";
import { Stack, type StackOptions } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";

const start = (options: StackOptions) =>
  Stack.start({ programs: ["grid", "gateway"], database: false, ...options });

describe.concurrent.for(["on", "off"])("with the relay %s", (GRID_RELAY) => {
  const settings = { GRID_RELAY };

  test("a killed grid service ends streams with UNAVAILABLE, and the socket lives on", async () => {
    await using stack = await start({ settings });
    using socket = await BridgeSocket.open(stack.url);
    using stream = new GridStream(socket, {});
    const grid = await stream.nextGrid();

    await stack.grid.kill();
    expect((await stream.status()).code).toBe("Unavailable");
    expect((await failure(streamedGrid(socket).catch(rethrowCause))).code).toBe("Unavailable");

    await stack.grid.start();
    await until("grids", () => streamedGrid(socket));
    expect((await gridClient(socket).verifyGrid({ grid })).valid).toBe(true);
  });

  test("a frozen grid service ends streams with UNAVAILABLE", async () => {
    await using stack = await start({ settings });
    using socket = await BridgeSocket.open(stack.url);
    using stream = new GridStream(socket, { paused: true });
    await stream.nextState();

    stack.grid.freeze();
    expect((await stream.status()).code).toBe("Unavailable");
    stack.grid.thaw();
    await until("grids", () => streamedGrid(socket));
  });

  test("a gateway that starts before the grid service finds it", async () => {
    await using stack = await start({ settings, programs: ["gateway"] });
    using socket = await BridgeSocket.open(stack.url);
    expect((await failure(newGrid(socket))).code).toBe("Unavailable");
    await stack.grid.start();
    await until("grids", () => streamedGrid(socket));
  });

  test("streams move to the replica that is left", async () => {
    await using stack = await start({ settings, replicas: { grid: 2 } });
    using socket = await BridgeSocket.open(stack.url);
    for (const replica of stack.replicas("grid")) {
      await replica.kill();
      await until("grids", () => streamedGrid(socket));
      await replica.start();
    }
  });

  test("a replica that comes later gets some of the new streams", async () => {
    await using stack = await start({ settings, programs: ["gateway"], replicas: { grid: 2 } });
    await stack.grid.start();
    using socket = await BridgeSocket.open(stack.url);
    await until("grids", () => streamedGrid(socket));
    using old = new GridStream(socket, {});
    await old.nextGrid();

    const latecomer = stack.replica("grid", 1);
    await latecomer.start();
    await until("the new replica to have work", async () => {
      using stream = new GridStream(socket, {});
      await stream.nextGrid();
      return await latecomer.metric("gridworks_grid_streams");
    });
    expect(old.responses.isOpen).toBe(true);
  });

  test("a cut link ends streams, and the service forgets them", async () => {
    await using stack = await start({ settings, programs: ["grid"] });
    await using link = await TcpProxy.start(stack.grid.port);
    await stack.gateway.start({ GRID_ADDR: link.address });
    using socket = await BridgeSocket.open(stack.url);
    using stream = new GridStream(socket, {});
    await stream.nextGrid();
    expect(await stack.grid.metric("gridworks_grid_streams")).toBe(1);

    link.cut();
    expect((await stream.status()).code).toBe("Unavailable");
    await until("no stream", async () => (await stack.grid.metric("gridworks_grid_streams")) === 0);
  });
});

function rethrowCause(error: Error): never {
  throw error.cause;
}
