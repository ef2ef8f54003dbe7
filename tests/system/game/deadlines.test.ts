import { expect, test } from "vitest";

import { failure, gameClient } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { mintToken, newUser } from "../../support/tokens.ts";
import { until } from "../../support/waiting.ts";

test("calls that expire while they wait for the database store nothing", async () => {
  await using stack = await Stack.start({
    programs: ["game"],
    settings: { DATABASE_POOL_SIZE: "1" },
  });
  const games = gameClient(stack.game, mintToken(newUser()));
  const request = { kind: { case: "sequence", value: {} } } as const;
  const blocker = await stack.postgres.connect();
  await blocker.query("BEGIN; LOCK game.games");

  const calls = Array.from({ length: 20 }, () => games.createGame(request, { timeoutMs: 300 }));
  for (const { code } of await Promise.all(calls.map(failure))) {
    // Those that never get the connection are refused before they expire.
    expect(code).toMatch(/DeadlineExceeded|Canceled|Unavailable/);
  }
  await until("the calls to end", async () => !(await stack.game.metric("gridworks_open_calls")));
  await blocker.end();

  // With one connection, this is served after all of those.
  const { game } = await games.createGame(request);
  expect(await stack.postgres.query("SELECT id FROM game.games")).toEqual([{ id: game!.id }]);
});
