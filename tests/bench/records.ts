// The benchmarks of the services that keep records.
import path from "node:path";

import { paymentsClient } from "../support/grpc.ts";
import { newPayer } from "../support/payments.ts";
import type { ProgramName } from "../support/program.ts";
import { Stack } from "../support/stack.ts";
import { mintToken, newUser } from "../support/tokens.ts";
import { usage } from "../support/usage.ts";
import { loadgen, microsecondsEach } from "./loadgen.ts";
import { compare, figure, type Row } from "./table.ts";

const WRITERS = 32;
const WATCHERS = 5000;

/** On a PostgreSQL with its default settings, where a commit waits for the disk. */
async function durableStack(...programs: ProgramName[]): Promise<Stack> {
  const stack = await Stack.start({
    programs: ["grid", ...programs],
    database: false,
    prepare: ({ postgres }) => postgres.start({ durable: true }),
  });
  await stack.databaseReady();
  return stack;
}

export async function payments(): Promise<Row[]> {
  await using stack = await durableStack("payments");
  const flags = { clients: WRITERS, ramp: "0", margin: "1s" };
  const ours = await loadgen("payments", flags, stack);

  // pgbench gets the machine to itself, and a table as empty as the service had.
  await stack.payments.stop();
  await stack.postgres.query("TRUNCATE payments.payments");
  const script = path.join(import.meta.dirname, "create-payment.sql");
  const options = ["--no-vacuum", "--protocol=extended", "--time=10", `--client=${WRITERS}`];
  const summary = await stack.postgres.tool("pgbench", ...options, "--jobs=2", `--file=${script}`);
  const theirs = Number(/^tps = ([\d.]+)/m.exec(summary)?.[1]);

  const measure = `CreatePayment, ${WRITERS} clients`;
  return [compare(measure, "/s", ours.perSecond, ["pgbench", theirs], { atLeast: 0.4 })];
}

/** The load generator fails if a write wakes anyone but its own watcher. */
export async function watchers(): Promise<Row[]> {
  const rows = [];
  for (const [method, name, workload] of [
    ["WatchPayments", "payments", "payments"],
    ["WatchGame", "game", "moves"],
  ] as const) {
    const write = async (watchers: number) => {
      await using stack = await durableStack(name);
      const { pid } = stack[name];
      const peak = { threads: 0, connections: 0 };
      const monitor = await stack.postgres.connect();
      const sampler = setInterval(async () => {
        const sql = "SELECT FROM pg_stat_activity WHERE usename = current_user";
        const { rows: sessions } = await monitor.query(`${sql} AND pid <> pg_backend_pid()`);
        peak.connections = Math.max(peak.connections, sessions.length);
        peak.threads = Math.max(peak.threads, usage(pid).threads);
      }, 1000);
      const flags = {
        clients: WRITERS,
        watchers,
        pids: [pid],
        ramp: "0",
        margin: "1s",
        duration: "5s",
      };
      const report = await loadgen(workload, flags, stack).finally(async () => {
        clearInterval(sampler);
        await monitor.end();
      });
      console.error(`  ${watchers} ${method}: ${figure(report.perSecond)} writes a second`);
      return { ...peak, cpu: microsecondsEach(report) };
    };
    const [few, many] = [await write(WRITERS), await write(WATCHERS)];
    const [subject, against] = [`5,000 ${method}`, `with ${WRITERS}`];
    rows.push(
      {
        measure: `${subject}: threads, connections`,
        gridworks: `${many.threads}, ${many.connections}`,
        against: `${against}: ${few.threads}, ${few.connections}`,
        target: "none each",
        met: many.threads + many.connections < 2 * (few.threads + few.connections),
      },
      compare(`${subject}: CPU per write`, "µs", many.cpu, [against, few.cpu]),
    );
  }
  return rows;
}

/** The first page is left out, since it also adds up the totals. */
export async function paging(): Promise<Row[]> {
  await using stack = await durableStack("payments");

  async function accountWith(count: number) {
    const owner = newUser();
    await (await newPayer(stack, mintToken(owner))).pay();
    const copied = `owner, request_fingerprint, name, search_key, amount, currency_code,
      grid_rows, grid_code, grid_time, grid_bias, grid_seal`;
    await stack.postgres.query(
      `INSERT INTO payments.payments (${copied}, create_time)
       SELECT ${copied}, create_time - make_interval(mins => n)
       FROM payments.payments, generate_series(2, $2) AS n WHERE owner = $1`,
      [owner, count],
    );
    await stack.postgres.query("ANALYZE payments.payments");

    const client = paymentsClient(stack.payments, mintToken(owner));
    const after = async (skipped: number) => {
      let pageToken = "";
      for (let left = skipped; left > 0; left -= 1000) {
        const page = await client.listPayments({ pageSize: Math.min(left, 1000), pageToken });
        pageToken = page.nextPageToken;
      }
      return { fetch: () => client.listPayments({ pageToken }), times: [] as number[] };
    };
    return Promise.all([50, count / 2, count - 50].map(after));
  }

  const [small, large] = [await accountWith(1000), await accountWith(100_000)];
  for (let round = 0; round < 200; round++) {
    for (const page of [...small, ...large]) {
      const start = performance.now();
      const { length } = (await page.fetch()).payments;
      page.times.push(performance.now() - start);
      if (length !== 50) throw new Error(`A page had ${length} payments`);
    }
  }
  const medians = (pages: typeof small) =>
    pages.map(({ times }) => times.toSorted((a, b) => a - b)[times.length / 2]!);
  return [
    compare(
      "Slowest page of 100,000 payments",
      "ms",
      Math.max(...medians(large)),
      ["fastest of 1,000", Math.min(...medians(small))],
      { atMost: 2 },
    ),
  ];
}
