// How fast writes commit, and how soon their watchers hear.
import path from "node:path";

import { paymentsClient } from "../support/grpc.ts";
import { newPayer } from "../support/payments.ts";
import type { Stack } from "../support/stack.ts";
import { durableStack } from "./durable.ts";
import { loadgen } from "./loadgen.ts";
import { compare, figure, type Row } from "./table.ts";
import { closedLoop, quantile } from "./timing.ts";

const WRITES = [
  { method: "CreatePayment", name: "payments", workload: "payments", script: "create-payment" },
  { method: "PlayMove", name: "game", workload: "moves", script: "play-move" },
] as const;
type Write = (typeof WRITES)[number];

/** Stops the service, and returns a way to run its statements bare, with nothing announced. */
async function pgbenchFor(stack: Stack, { name, script }: Write) {
  await stack[name].stop();
  await stack.postgres.query(
    name === "payments"
      ? "TRUNCATE payments.payments; DROP TRIGGER announce_change ON payments.payments"
      : "CREATE TABLE boards AS SELECT row_number() OVER () - 1 AS client, id FROM game.games",
  );
  const file = `--file=${path.join(import.meta.dirname, script)}.sql`;
  return async (clients: number, seconds: number) => {
    const options = ["--no-vacuum", "--protocol=extended", "--jobs=2", `--client=${clients}`];
    const summary = await stack.postgres.tool("pgbench", ...options, `--time=${seconds}`, file);
    return Number(/^tps = ([\d.]+)/m.exec(summary)?.[1]);
  };
}

export async function payments(): Promise<Row[]> {
  await using stack = await durableStack("payments", { DATABASE_POOL_SIZE: "8" });
  const ours = await loadgen("payments", { clients: 32, ramp: "0", margin: "1s" }, stack);
  const pgbench = await pgbenchFor(stack, WRITES[0]);
  const theirs = await pgbench(8, 10);
  return [compare("CreatePayment, local disk", "/s", ours.perSecond, ["pgbench", theirs])];
}

/** On a disk whose flush takes 5 ms more, so that only commits that share one can be quick. */
export async function commits(): Promise<Row[]> {
  const rows = [];
  for (const write of WRITES) {
    await using stack = await durableStack(write.name, { DATABASE_POOL_SIZE: "16" });
    stack.postgres.slowEachFlush(5);
    const flags = { clients: 64, ramp: "0", margin: "1s" };
    const { perSecond } = await loadgen(write.workload, flags, stack);
    const pgbench = await pgbenchFor(stack, write);
    const [alone, together] = [await pgbench(1, 3), await pgbench(16, 10)];
    const measure = `${write.method}, 5 ms flush`;
    rows.push(
      compare(measure, "/s", perSecond, ["one commit at a time", alone], { atLeast: 5 }),
      compare(measure, "/s", perSecond, ["pgbench", together], { atLeast: 0.5 }),
    );
  }
  return rows;
}

/** From a write's answer to its watcher on another replica, which may also hear first. */
export async function announcing(): Promise<Row[]> {
  await using stack = await durableStack("payments");
  const other = await stack.add("payments");
  await stack.databaseReady();
  const payers = await Promise.all(Array.from({ length: 8 }, () => newPayer(stack)));
  const [answered, heard] = [new Map<string, number>(), new Map<string, number>()];
  const end = new AbortController();
  const watches = payers.map(async ({ token }) => {
    const watch = paymentsClient(other, token).watchPayments({}, { signal: end.signal });
    for await (const { payment } of watch) heard.set(payment?.id ?? "", performance.now());
  });
  const writers = payers.map(({ pay }) => async () => {
    const { id } = await pay();
    answered.set(id, performance.now());
  });
  await closedLoop(writers, 1000, 37);
  answered.clear();
  await closedLoop(writers, 10_000, 37);
  const measured = [...answered];
  await closedLoop(writers, 2000, 37);
  end.abort();
  await Promise.allSettled(watches);
  const p99 = quantile(
    measured.map(([id, time]) => (heard.get(id) ?? Infinity) - time),
    0.99,
  );
  return [{ measure: "From a commit to another replica, p99", gridworks: `${figure(p99)} ms` }];
}
