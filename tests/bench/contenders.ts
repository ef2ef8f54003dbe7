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
  const stack = await Stack.start({ programs: ["grid", "game", "gateway"] });
  await gameClient(stack.game, mintToken()).createGame({ kind: { case: "room", value: {} } });
  const made = await stack.postgres.query<{ id: string }>(`
    INSERT INTO game.games (kind, state)
    SELECT kind, state FROM game.games, generate_series(1, ${roomCount}) RETURNING id`);
  const rooms = path.join(makeScratch(), "rooms");
  writeFileSync(rooms, made.map(({ id }) => id).join("\n"));
  const backends = await stack.postgres.query<{ pid: number }>(
    "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()",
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

export const ROOM_CONTENDERS = {
  floor: CONTENDERS.floor,
  floorAtOnce: {
    name: "bare send(), all at once",
    encoding: "binary",
    start: baseline(path.join(BIN, "gridworks-send-floor"), "--at-once"),
  },
  binary: { name: "one room, binary", encoding: "binary", start: withRooms(1) },
  json: { name: "one room, JSON", encoding: "json", start: withRooms(1) },
  ws: { name: "Node ws broadcast", encoding: "json", start: node("ws-broadcast.js") },
  apart: { name: "a room each", encoding: "binary", start: withRooms(10_000) },
  private: { ...CONTENDERS.binary, name: "private grids" },
} satisfies Record<string, Contender>;
