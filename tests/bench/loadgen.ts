import path from "node:path";

import { Child } from "../support/child.ts";
import { BIN, makeScratch } from "../support/paths.ts";
import type { Stack } from "../support/stack.ts";
import { TOKEN_KEY } from "../support/tokens.ts";

/** What gridworks-loadgen prints. */
export interface Report {
  clients: number;
  count: number;
  perSecond: number;
  delayMs: { p50: number; p90: number; p99: number; max: number };
  lostGrids: number;
  watchMessages: number;
  failures: number;
  firstFailure: string;
  secondsUntilReady: number;
  serverCpuSeconds: number;
  serverGrowthBytes: number;
}

const LONGEST_RUN_MS = 300_000;

/** Runs the load generator. A wrong answer is an error; a lost grid is a result. */
export async function loadgen(
  workload: "grids" | "payments" | "moves",
  flags: Record<string, string | number | number[]>,
  stack?: Stack,
): Promise<Report> {
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = new Child(path.join(BIN, "gridworks-loadgen"), [workload, ...args], {
    cwd: makeScratch(),
    env: {
      GRIDWORKS_TOKEN_KEYS: TOKEN_KEY,
      GRIDWORKS_GRID_ADDR: stack?.grid.address,
      GRIDWORKS_GAME_ADDR: stack?.game.address,
      GRIDWORKS_PAYMENTS_ADDR: stack?.payments.address,
    },
  });
  await child.wait(LONGEST_RUN_MS);
  if (!child.stdout) throw new Error(`The load generator failed:\n${child.stderr.slice(-1000)}`);
  const report = JSON.parse(child.stdout) as Report;
  if (report.failures > 0) throw new Error(`${report.failures} failures: ${report.firstFailure}`);
  return report;
}

export const microsecondsEach = (report: Report) => (report.serverCpuSeconds * 1e6) / report.count;

export const kilobytesEach = (report: Report) => report.serverGrowthBytes / 1000 / report.clients;
