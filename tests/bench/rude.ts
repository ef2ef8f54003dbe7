import { setTimeout as sleep } from "node:timers/promises";

import { output } from "../support/child.ts";
import * as clients from "../support/rude-clients.ts";
import { Stack } from "../support/stack.ts";
import { usage } from "../support/usage.ts";
import { until } from "../support/waiting.ts";
import { loadgen } from "./loadgen.ts";
import { compare, figure, none, type Row } from "./table.ts";

const MEMORY_CAP = 2 ** 30;
const WAVES = 3;

// A wave lasts until the gateway has timed the tricklers out.
const WAVE_SECONDS = 16;

/** Waves of every rude client at once, and of 10,000 reconnections, beside 100 polite browsers. */
export async function rude(): Promise<Row[]> {
  await using stack = await Stack.start({ programs: ["grid", "payments", "gateway"] });
  const { gateway, url } = stack;
  await output("prlimit", [`--pid=${gateway.pid}`, `--data=${MEMORY_CAP}`]);
  const token = await clients.bulkyAccount(stack);
  const many = (count: number, act: () => Promise<unknown>) =>
    Promise.all(Array.from({ length: count }, act));

  async function wave() {
    const deafUntil = Date.now() + 5000;
    const [crowd] = await Promise.all([
      loadgen("grids", { url, clients: 10_000, ramp: "0", margin: "0", duration: "2s" }),
      many(5, () => clients.neverRead(gateway, token, () => Date.now() > deafUntil)),
      many(500, () => clients.trickleHeaders(gateway)),
      many(10, () => clients.flood(gateway, "frames", sleep(5000))),
      many(10, () => clients.flood(gateway, "calls", sleep(5000))),
      many(20, () => clients.sendNested(gateway, "json")),
      many(20, () => clients.sendNested(gateway, "binary")),
      many(20, () => clients.sendHuge(gateway)),
    ]);
    await until("calm", async () => (await gateway.metric("gridworks_open_sockets")) <= 100);
    const megabytes = usage(gateway.pid).residentBytes / 1e6;
    console.error(
      `  Served in ${figure(crowd.secondsUntilReady)} s; ${figure(megabytes)} MB after`,
    );
    return { megabytes, seconds: crowd.secondsUntilReady };
  }

  async function waves() {
    await sleep(3000);
    const results = [];
    for (let i = 0; i < WAVES; i++) results.push(await wave());
    return results;
  }

  const duration = `${WAVES * WAVE_SECONDS}s`;
  const [polite, results] = await Promise.all([
    loadgen("grids", { url, clients: 100, margin: "0", duration }),
    waves(),
  ]);
  const [before, last] = results.slice(-2).map((result) => result.megabytes) as [number, number];
  const peak = usage(gateway.pid).peakResidentBytes;
  return [
    none("Grids lost beside rude clients", polite.lostGrids),
    { measure: "p99 lateness beside rude clients", gridworks: `${figure(polite.delayMs.p99)} ms` },
    {
      measure: "10,000 reconnecting at once, all served in",
      gridworks: `${figure(Math.max(...results.map((result) => result.seconds)))} s`,
    },
    compare("Gateway's peak memory", "MB", peak / 1e6, ["its cap", MEMORY_CAP / 1e6], {
      atMost: 1,
    }),
    compare("Gateway's memory after the last wave", "MB", last, ["the one before", before], {
      atMost: 1.1,
    }),
  ];
}
