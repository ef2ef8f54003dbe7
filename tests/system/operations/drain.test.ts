import { describe, expect, test } from "vitest";

import { BridgeSocket } from "../../support/bridge.ts";
import { GridStream, newGrid } from "../../support/grids.ts";
import { paymentsClient, statusOf } from "../../support/grpc.ts";
import { newPayer, watchPayments } from "../../support/payments.ts";
import { Stack } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";
import { health, rawConnection } from "../../support/wire.ts";

describe.concurrent("on SIGTERM", () => {
  const settings = { DRAIN_DELAY: "5s" };

  test("a service is first not ready, then ends its streams with UNAVAILABLE", async () => {
    await using stack = await Stack.start({ programs: ["grid"], settings });
    await stack.gateway.start({ DRAIN_DELAY: undefined });
    using socket = await BridgeSocket.open(stack.url);
    using direct = new GridStream(stack.grid, {});
    using relayed = new GridStream(socket, {});
    await Promise.all([direct.nextGrid(), relayed.nextGrid()]);
    expect(await health(stack.grid)).toBe("SERVING");

    const stopped = stack.grid.stop();
    await until("NOT_SERVING", async () => (await health(stack.grid)) === "NOT_SERVING");
    await newGrid(stack.grid);
    expect((await direct.status()).code).toBe("Unavailable");
    expect((await relayed.status()).code).toBe("Unavailable");
    await stopped;
  });

  test("the gateway is first not ready, then closes its sockets with 1012", async () => {
    await using stack = await Stack.start({ programs: ["grid"] });
    await stack.gateway.start(settings);
    using socket = await BridgeSocket.open(stack.url);
    using stream = new GridStream(socket, {});
    using _idle = rawConnection(stack.gateway);
    await stream.nextGrid();

    const stopped = stack.gateway.stop();
    await until("not ready", async () => (await fetch(`${stack.url}/readyz`)).status === 503);
    expect((await fetch(`${stack.url}/healthz`)).status).toBe(200);
    expect((await socket.closed).code).toBe(1012);
    await stopped;
  });

  test.for(["payments", "gateway"] as const)("%s finishes a unary call", async (name) => {
    await using stack = await Stack.start({ programs: ["grid", "payments", "gateway"] });
    const { token, grid } = await newPayer(stack);
    using socket = await BridgeSocket.open(stack.url, { token });
    using watch = await watchPayments(paymentsClient(socket));
    const blocker = await stack.postgres.connect();
    await blocker.query("BEGIN; LOCK payments.payments IN SHARE MODE");
    const call = paymentsClient(socket).createPayment({ name: "Rent", amount: "1", grid });
    const waiters = "SELECT FROM pg_locks WHERE NOT granted";
    await until("the call to block", async () => (await blocker.query(waiters)).rowCount);

    const stopped = stack.replica(name).stop();
    expect(statusOf(await watch.ended()).code).toBe("Unavailable");
    await blocker.end();
    expect((await call).payment?.name).toBe("Rent");
    await stopped;
  });
});
