import { afterAll, describe, expect, test } from "vitest";

import { loadgen } from "../bench/loadgen.ts";
import { ticks } from "../support/grids.ts";
import { Stack } from "../support/stack.ts";
import { until } from "../support/waiting.ts";

const stack = await Stack.start({ programs: ["grid", "game", "payments", "gateway"] });
afterAll(() => stack.close());

const brief = { clients: 10, ramp: "0", margin: "0", duration: "5s" };

describe.concurrent("gridworks-loadgen", () => {
  test.for(["binary", "json"])("watches, pauses and sets biases in %s", async (encoding) => {
    const report = await loadgen("grids", { ...brief, url: stack.url, encoding, actions: 0.5 });
    expect(report.count).toBeGreaterThan(0);
    expect(report.failures).toBe(0);
  });

  test.for([
    ["payments", "SELECT count(*) AS writes FROM payments.payments"],
    ["moves", "SELECT sum(version - 1) AS writes FROM game.games"],
  ] as const)("counts no more %s than were stored", async ([workload, sql]) => {
    const report = await loadgen(workload, { ...brief, clients: 1, watchers: 5 }, stack);
    const [stored] = await stack.postgres.query(sql);
    expect(report.count).toBeGreaterThan(0);
    expect(report.watchMessages).toBeGreaterThan(0);
    expect(Number(stored?.writes)).toBeGreaterThanOrEqual(report.count);
  });

  test("reports the grids that a frozen server owes", async () => {
    const gateway = await stack.add("gateway");
    const report = loadgen("grids", { ...brief, url: gateway.url, duration: "12s", actions: 0 });
    await until("sockets", async () => (await gateway.metric("gridworks_open_calls")) === 10);
    await ticks(stack.grid, 1);
    gateway.freeze();
    expect((await report).lostGrids).toBeGreaterThan(0);
  });

  test("says so when nothing listens", async () => {
    const report = loadgen("grids", { ...brief, url: stack.devGithub.url });
    await expect(report).rejects.toThrow("0 of 10 clients were served; connecting");
  });
});
