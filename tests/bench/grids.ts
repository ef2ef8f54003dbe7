import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { ROOT } from "../support/paths.ts";
import { type Contender, CONTENDERS, ROOM_CONTENDERS } from "./contenders.ts";
import { kilobytesEach, loadgen, microsecondsEach, type Report } from "./loadgen.ts";
import { plot } from "./plot.ts";
import { compare, figure, none, type Row } from "./table.ts";

const PLOT = "build/bench/grid-cost.svg";

// On a shared host, one server's cost varies by a fifth from one minute to the next.
const TURNS = 3;
// A room's costs lie closer to those that it is held against.
const ROOM_TURNS = 5;

// Keeps each process under a limit of 20,000 descriptors, and each address pair to half its ports.
const CROWD = { processes: 8, browsersEach: 12_500 };

async function measure(contender: Contender, clients: number): Promise<Report> {
  const { name, encoding, actions = 0.01, start } = contender;
  await using servers = await start(1);
  // A ramp of whole periods spreads the browsers evenly over the 2 s.
  const flags = { url: servers.urls[0]!, pids: servers.pids, encoding, clients, ramp: "4s" };
  const report = await loadgen("grids", { ...flags, actions, rooms: servers.rooms ?? "" });
  const cost = `${figure(microsecondsEach(report))} µs, ${figure(kilobytesEach(report))} KB`;
  console.error(`  ${name}, ${clients} browsers: ${cost}, p99 ${report.delayMs.p99} ms late`);
  return report;
}

function medianByCpu(turns: Report[]): Report {
  const sorted = turns.toSorted((a, b) => microsecondsEach(a) - microsecondsEach(b));
  return sorted[Math.floor(sorted.length / 2)]!;
}

/** What a delivered grid costs. The gateway and the grid service count together. */
export async function grids(): Promise<Row[]> {
  type Key = keyof typeof CONTENDERS;
  const keys = Object.keys(CONTENDERS) as Key[];
  const turns: Record<Key | "few", Report>[] = [];
  while (turns.length < TURNS) {
    const turn = {} as Record<Key, Report>;
    for (const key of keys) turn[key] = await measure(CONTENDERS[key], 10_000);
    turns.push({ ...turn, few: await measure(CONTENDERS.binary, 1000) });
  }
  const median = (key: Key | "few") => medianByCpu(turns.map((turn) => turn[key]));
  const lost = turns.reduce((sum, turn) => sum + turn.binary.lostGrids + turn.json.lostGrids, 0);

  const cpu = (key: Key): [string, number] => [CONTENDERS[key].name, microsecondsEach(median(key))];
  const memory = (key: Key): [string, number] => [CONTENDERS[key].name, kilobytesEach(median(key))];
  mkdirSync(path.dirname(path.join(ROOT, PLOT)), { recursive: true });
  writeFileSync(
    path.join(ROOT, PLOT),
    plot([
      { title: "CPU per delivered grid, µs", bars: keys.map(cpu) },
      { title: "Memory per browser, KB", bars: keys.map(memory) },
    ]),
  );
  console.error(`  Drew ${PLOT}`);

  const perGrid = (encoding: "binary" | "json", against: [string, number], atMost?: number) =>
    compare(
      `CPU per grid, ${encoding === "json" ? "JSON" : encoding}`,
      "µs",
      microsecondsEach(median(encoding)),
      against,
      atMost === undefined ? undefined : { atMost },
    );
  const perBrowser = (against: [string, number], atMost?: number) =>
    compare(
      "Memory per browser",
      "KB",
      kilobytesEach(median("binary")),
      against,
      atMost === undefined ? undefined : { atMost },
    );
  return [
    perGrid("binary", cpu("ws"), 0.5),
    perGrid("binary", cpu("floor"), 2),
    perGrid("binary", cpu("socketIo")),
    perGrid("binary", cpu("unrelayed")),
    perGrid("binary", ["at 1,000 browsers", microsecondsEach(median("few"))], 1),
    perGrid("json", cpu("ws"), 0.75),
    perBrowser(memory("ws"), 1),
    perBrowser(memory("socketIo")),
    perBrowser(memory("unrelayed")),
    perBrowser(["at 1,000 browsers", kilobytesEach(median("few"))], 1),
    none("Grids lost, 10,000 browsers", lost),
  ];
}

/** The same for 10,000 browsers in one room, and in a room each. */
export async function rooms(): Promise<Row[]> {
  type Key = keyof typeof ROOM_CONTENDERS;
  const keys = Object.keys(ROOM_CONTENDERS) as Key[];
  const turns: Record<Key, Report>[] = [];
  while (turns.length < ROOM_TURNS) {
    const turn = {} as Record<Key, Report>;
    for (const key of keys) turn[key] = await measure(ROOM_CONTENDERS[key], 10_000);
    turns.push(turn);
  }
  // The host's speed drifts between turns, so both figures of a row come from one: the median's.
  function row(ours: Key, theirs: Key, target?: { atMost: number }) {
    const [cost, yardstick] = turns
      .map((turn) => [microsecondsEach(turn[ours]), microsecondsEach(turn[theirs])] as const)
      .toSorted((a, b) => a[0] / a[1] - b[0] / b[1])[Math.floor(ROOM_TURNS / 2)]!;
    const name = `CPU per grid, ${ROOM_CONTENDERS[ours].name}`;
    return compare(name, "µs", cost, [ROOM_CONTENDERS[theirs].name, yardstick], target);
  }
  const lost = turns
    .flatMap(({ binary, json, pausing, apart }) => [binary, json, pausing, apart])
    .reduce((sum, report) => sum + report.lostGrids, 0);
  return [
    row("binary", "floor", { atMost: 1.3 }),
    row("binary", "floorAtOnce"),
    row("binary", "ws", { atMost: 0.8 }),
    row("json", "ws", { atMost: 0.8 }),
    row("pausing", "floor"),
    row("apart", "private", { atMost: 1.5 }),
    none("Grids lost in rooms", lost),
  ];
}

/** 100,000 browsers. Lateness is that of the load generator which saw the worst. */
export async function crowd(): Promise<Row[]> {
  async function serve({ name, encoding, start }: Contender) {
    await using servers = await start(CROWD.processes);
    const flags = { encoding, clients: CROWD.browsersEach, ramp: "48s", margin: "4s" };
    const reports = await Promise.all(
      servers.urls.map((url) => loadgen("grids", { url, ...flags })),
    );
    const lost = reports.reduce((sum, report) => sum + report.lostGrids, 0);
    const p99 = Math.max(...reports.map((report) => report.delayMs.p99));
    console.error(`  ${name}: ${lost} lost, p99 ${p99} ms late`);
    return { lost, p99 };
  }
  const ours = await serve(CONTENDERS.binary);
  const theirs = await serve(CONTENDERS.ws).catch((error: unknown) => console.error(error));
  if (!theirs) return [none("Grids lost, 100,000 browsers", ours.lost, "Node ws: did not finish")];
  return [
    none("Grids lost, 100,000 browsers", ours.lost, `Node ws: ${theirs.lost}`),
    compare("p99 lateness, 100,000 browsers", "ms", ours.p99, ["Node ws", theirs.p99], {
      atMost: 1,
    }),
  ];
}
