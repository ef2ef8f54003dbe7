// Most of its worth is in the sanitizer build, where a use after free fails the stack's close.
import { setTimeout as sleep } from "node:timers/promises";

import * as fc from "fast-check";
import { expect, test } from "vitest";

import { BridgeSocket } from "../../support/bridge.ts";
import { GridStream } from "../../support/grids.ts";
import { gameClient, paymentsClient, statusOf } from "../../support/grpc.ts";
import { newPayer } from "../../support/payments.ts";
import { Stack } from "../../support/stack.ts";
import { Feed, until } from "../../support/waiting.ts";
import { sample, SEED } from "./seed.ts";

const plans = await sample(
  fc.record({
    call: fc.constantFrom("grids", "watchPayments", "watchGame", "createPayment", "playMove"),
    route: fc.constantFrom("direct", "binary", "json", "without the relay"),
    dropsSocket: fc.boolean(),
    startMs: fc.nat(3000),
    // While the call starts, around a tick, or at any time.
    lifeMs: fc.oneof(fc.nat(10), fc.integer({ min: 1980, max: 2030 }), fc.nat(2000)),
  }),
  400,
);

test(`calls cancelled at random moments leave nothing behind (seed ${SEED})`, async () => {
  await using stack = await Stack.start({ programs: ["grid", "game", "payments", "gateway"] });
  const plain = await stack.add("gateway", { GRID_RELAY: "off" });
  const { token, grid, pay } = await newPayer(stack);
  const games = gameClient(stack.game, token);
  const gameId = (await games.createGame({ kind: { case: "markerBoard", value: {} } })).game!.id;

  async function attempt({ call, route, dropsSocket, startMs, lifeMs }: (typeof plans)[number]) {
    await sleep(startMs);
    const url = route === "without the relay" ? plain.url : stack.url;
    const encoding = route === "json" ? "json" : "binary";
    using socket = route === "direct" ? null : await BridgeSocket.open(url, { token, encoding });
    const payments = paymentsClient(socket ?? stack.payments, token);
    const game = gameClient(socket ?? stack.game, token);
    const abort = new AbortController();
    const options = { signal: abort.signal };
    const errorOf = (reply: Promise<unknown>) =>
      reply.then(() => undefined).catch((error) => error);

    const ended = {
      grids() {
        const stream = new GridStream(socket ?? stack.grid, { bias: "c" });
        abort.signal.addEventListener("abort", () => stream.cancel());
        return stream.responses.ended();
      },
      watchPayments: () => Feed.from(payments.watchPayments({}, options)).ended(),
      watchGame: () => Feed.from(game.watchGame({ gameId }, options)).ended(),
      createPayment: () =>
        errorOf(payments.createPayment({ name: "Rent", amount: "1", grid }, options)),
      playMove: () =>
        errorOf(game.playMove({ gameId, move: { case: "cycle", value: { cell: "A1" } } }, options)),
    }[call]();

    await sleep(lifeMs);
    if (dropsSocket) socket?.close();
    abort.abort();
    return statusOf(await ended).code;
  }

  const codes = new Set(await Promise.all(plans.map(attempt)));
  expect(codes).toContain("Canceled");
  expect(["Canceled", "OK", "Unavailable"]).toEqual(expect.arrayContaining([...codes]));

  for (const [program, gauge] of [
    [stack.gateway, "open_sockets"],
    [stack.gateway, "open_calls"],
    [plain, "open_calls"],
    [stack.grid, "grid_streams"],
    [stack.game, "open_calls"],
    [stack.payments, "open_calls"],
  ] as const) {
    const name = `gridworks_${gauge}`;
    await until(`${program.name}'s ${name} to be 0`, async () => !(await program.metric(name)));
  }
  await pay();
});
