import http2 from "node:http2";

import { describe, expect, test } from "vitest";

import { BridgeSocket } from "../../support/bridge.ts";
import { GridStream, newGrid } from "../../support/grids.ts";
import { paymentsClient, statusOf } from "../../support/grpc.ts";
import { newPayer, watchPayments } from "../../support/payments.ts";
import { TcpProxy } from "../../support/proxy.ts";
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

  test("no call that is on its way is answered CANCELLED", async () => {
    await using stack = await Stack.start({ programs: ["grid"] });
    await using link = await TcpProxy.start(stack.grid.port);
    link.delayMs = 50;
    const session = http2.connect(link.url).on("error", () => undefined);
    const answers: string[] = [];
    const caller = setInterval(() => {
      if (session.closed || session.destroyed) return;
      const note = (headers: http2.IncomingHttpHeaders) => {
        if (headers["grpc-status"]) answers.push(String(headers["grpc-status"]));
      };
      const stream = session.request({
        ":method": "POST",
        ":path": "/gridworks.grid.v1.GridService/GenerateGrid",
        "content-type": "application/grpc",
        te: "trailers",
      });
      stream.on("response", note).on("trailers", note);
      stream
        .on("error", () => undefined)
        .resume()
        .end(Buffer.alloc(5));
      // Node uses the same code for a lost connection, which is UNAVAILABLE to a gRPC client.
      stream.on("close", () => {
        if (!session.destroyed && stream.rstCode === http2.constants.NGHTTP2_CANCEL)
          answers.push("reset");
      });
    }, 2);
    await until("answers", () => answers.length > 20);
    await stack.grid.stop();
    await until("the connection to end", () => session.destroyed);
    clearInterval(caller);

    const [OK, UNAVAILABLE] = ["0", "14"];
    expect(answers.filter((code) => code !== OK && code !== UNAVAILABLE)).toEqual([]);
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
