import { describe, expect, test } from "vitest";

import { failure, gameClient } from "../../support/grpc.ts";
import { newPayer } from "../../support/payments.ts";
import { Stack } from "../../support/stack.ts";
import { mintToken } from "../../support/tokens.ts";
import { Visitor } from "../../support/visitor.ts";
import { until } from "../../support/waiting.ts";

const BUSY = { code: "Unavailable", message: expect.stringContaining("busy") };
const SEQUENCE = { kind: { case: "sequence", value: {} } } as const;

/** Holds the locks that `sql` takes, until it is disposed of. */
async function locking(stack: Stack, sql: string) {
  const blocker = await stack.postgres.connect();
  await blocker.query(`BEGIN; ${sql}`);
  return { [Symbol.asyncDispose]: () => blocker.end() };
}

const blocked = async (stack: Stack) =>
  (await stack.postgres.query("SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'"))
    .map(({ pid }) => pid)
    .sort();

describe.concurrent("one user's slow calls", () => {
  test("take half of the pool, and leave another's payment alone", async () => {
    await using stack = await Stack.start({ programs: ["grid", "payments"] });
    const [greedy, polite] = [await newPayer(stack), await newPayer(stack)];
    const paymentId = (await greedy.pay()).id;
    await using _lock = await locking(stack, "SELECT FROM payments.payments FOR UPDATE");
    const calls = Array.from({ length: 16 }, () =>
      failure(greedy.client.deletePayment({ paymentId })),
    );
    await until("two of them", async () => (await blocked(stack)).length === 2);

    expect((await polite.pay()).name).toBe("Rent");
    expect(await Promise.all(calls)).toEqual(Array(16).fill(BUSY));
    // A query that is merely slow costs no connection.
    expect(stack.payments.output).not.toContain("database unavailable");
  });

  test("leave another's game alone", async () => {
    await using stack = await Stack.start({ programs: ["game"] });
    const greedy = gameClient(stack.game, mintToken());
    const gameId = (await greedy.createGame(SEQUENCE)).game!.id;
    await using _lock = await locking(stack, "SELECT FROM game.games FOR UPDATE");
    const calls = Array.from({ length: 16 }, () => failure(greedy.deleteGame({ gameId })));
    await until("two of them", async () => (await blocked(stack)).length === 2);

    expect((await gameClient(stack.game, mintToken()).createGame(SEQUENCE)).game?.version).toBe(1);
    expect(await Promise.all(calls)).toEqual(Array(16).fill(BUSY));
  });
});

test.concurrent("a query whose caller has gone is ended in PostgreSQL", async () => {
  await using stack = await Stack.start({ programs: ["grid", "payments"] });
  const { client } = await newPayer(stack);
  await using _lock = await locking(stack, "LOCK payments.payments");
  const typing = new AbortController();
  const search = failure(client.listPayments({ query: "r" }, { signal: typing.signal }));
  const pid = await until("the query", async () => (await blocked(stack))[0]);

  typing.abort();
  await search;
  // A query that ran into its time limit would have kept its session.
  const sessions = () => stack.postgres.query("SELECT FROM pg_stat_activity WHERE pid = $1", [pid]);
  await until("its end", async () => (await sessions()).length === 0);
  expect(await blocked(stack)).toEqual([]);
  expect(stack.payments.output).not.toContain("database unavailable");
});

test.concurrent("a sign-in on a busy database is told so, and the next one works", async () => {
  await using stack = await Stack.start({ programs: ["gateway", "dev-github"] });
  const visitor = new Visitor(stack.url);
  {
    await using _lock = await locking(stack, "LOCK auth.sign_ins");
    const callback = await visitor.authorize(await visitor.beginSignIn(), "ada");
    expect((await visitor.redirect(callback)).searchParams.get("error")).toBe("busy");
  }
  await visitor.signIn("ada");
  expect(await visitor.me()).toMatchObject({ login: "ada" });
});
