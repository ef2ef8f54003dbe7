// The servers that deliver grids in the benchmarks.
import path from "node:path";

import { Child } from "../support/child.ts";
import { BIN } from "../support/paths.ts";
import { isListening, reservePorts } from "../support/ports.ts";
import type { Settings } from "../support/program.ts";
import { Stack } from "../support/stack.ts";
import { until } from "../support/waiting.ts";

export interface Servers extends AsyncDisposable {
  urls: string[];
  pids: number[];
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
