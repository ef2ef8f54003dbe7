// The servers that deliver grids in the benchmarks.
import { writeFileSync } from "node:fs";
import path from "node:path";

import { Child } from "../support/child.ts";
import { gameClient } from "../support/grpc.ts";
import { BIN, makeScratch } from "../support/paths.ts";
import { isListening, reservePorts } from "../support/ports.ts";
import type { Settings } from "../support/program.ts";
import { Stack } from "../support/stack.ts";
import { mintToken } from "../support/tokens.ts";
import { until } from "../support/waiting.ts";

export interface Servers extends AsyncDisposable {
  urls: string[];
  pids: number[];
  /** A file of the rooms to join. */
  rooms?: string;
}

export interface Contender {
  name: string;
  encoding: "binary" | "json" | "socket.io";
  /** The chance that a grid leads a browser to a request. By default 0.01. */
  actions?: number;
  /** Starts `count` processes that take websockets, and whatever they need behind them. */
  start: (count: number) => Promise<Servers>;
}

const gridworks = (settings: Settings) => async (count: number) => {
  const stack = await Stack.start({
    programs: ["grid", "gateway"],
    replicas: { gateway: count },
    database: false,
    settings,
  });
  return {
    urls: stack.replicas("gateway").map((gateway) => gateway.url),
    pids: stack.running.map((program) => program.pid),
    [Symbol.asyncDispose]: () => stack.close(),
  };
};

/** The game service and its connections to PostgreSQL count too. */
const withRooms = (roomCount: number) => async (): Promise<Servers> => {
  const stack = await Stack.start({
    programs: ["grid", "game", "gateway"],
    // A larger pool would open and close connections, whose time could not be counted.
    settings: { DATABASE_POOL_SIZE: "1" },
  });
  await gameClient(stack.game, mintToken()).createGame({ kind: { case: "room", value: {} } });
  const made = await stack.postgres.query<{ id: string }>(`
    INSERT INTO game.games (kind, state)
    SELECT kind, state FROM game.games, generate_series(1, ${roomCount}) RETURNING id`);
  const rooms = path.join(makeScratch(), "rooms");
  writeFileSync(rooms, made.map(({ id }) => id).join("\n"));
  const backends = await stack.postgres.query<{ pid: number }>(
    "SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'gridworks%'",
  );
  return {
    urls: [stack.gateway.url],
    pids: [...stack.running, ...backends].map(({ pid }) => pid),
    rooms,
    [Symbol.asyncDispose]: () => stack.close(),
  };
};

/** `command` takes the port as its last argument. */
const baseline =
  (command: string, ...args: string[]) =>
  async (count: number) => {
    const children: Child[] = [];
    const urls = [];
    while (children.length < count) {
      const { port } = await reservePorts();
      children.push(new Child(command, [...args, `${port}`]));
      urls.push(`http://127.0.0.1:${port}`);
      await until(command, () => isListening(port));
    }
    return {
      urls,
      pids: children.map((child) => child.pid),
      async [Symbol.asyncDispose]() {
        await Promise.all(children.map((child) => child.stop()));
      },
    };
  };

const node = (script: string) =>
  baseline(process.execPath, path.join(import.meta.dirname, "baselines", script));

export const CONTENDERS = {
  floor: {
    name: "bare send()",
    encoding: "binary",
    start: baseline(path.join(BIN, "gridworks-send-floor")),
  },
  binary: { name: "Gridworks, binary", encoding: "binary", start: gridworks({}) },
  json: { name: "Gridworks, JSON", encoding: "json", start: gridworks({}) },
  ws: { name: "Node ws", encoding: "json", start: node("ws.js") },
  socketIo: { name: "Node Socket.IO", encoding: "socket.io", start: node("socket-io.js") },
  unrelayed: {
    name: "Gridworks, relay off",
    encoding: "binary",
    start: gridworks({ GRID_RELAY: "off" }),
  },
} satisfies Record<string, Contender>;

// The floor and the broadcast answer no request, so the browsers that are compared send none.
const watched = (contender: Contender): Contender => ({ ...contender, actions: 0 });

export const ROOM_CONTENDERS = {
  floor: watched(CONTENDERS.floor),
  floorAtOnce: watched({
    name: "bare send(), all at once",
    encoding: "binary",
    start: baseline(path.join(BIN, "gridworks-send-floor"), "--at-once"),
  }),
  binary: watched({ name: "one room, binary", encoding: "binary", start: withRooms(1) }),
  json: watched({ name: "one room, JSON", encoding: "json", start: withRooms(1) }),
  ws: watched({ name: "Node ws broadcast", encoding: "json", start: node("ws-broadcast.js") }),
  pausing: { name: "one room, with pauses", encoding: "binary", start: withRooms(1) },
  apart: { name: "a room each", encoding: "binary", start: withRooms(10_000) },
  private: { ...CONTENDERS.binary, name: "private grids" },
} satisfies Record<string, Contender>;
