import { readFileSync } from "node:fs";
import path from "node:path";

import { onTestFinished } from "vitest";

import { Child, type ChildOptions, output, run } from "../support/child.ts";
import { BIN, makeScratch } from "../support/paths.ts";
import { reservePorts } from "../support/ports.ts";
import { POSTGRES_BIN } from "../support/postgres.ts";
import { until } from "../support/waiting.ts";

type Environment = ChildOptions["env"];

/** One person's use of the launcher: a home directory to work in, and free ports. */
export class Site {
  readonly home = makeScratch();
  readonly port: number;
  readonly url: string;
  launcher = path.join(BIN, "gridworks");
  data = path.join(this.home, ".local/share/gridworks");
  env: Environment;
  user: ChildOptions["user"];

  /** Whatever the site starts is stopped when the test ends. */
  static async create(): Promise<Site> {
    const { port, release } = await reservePorts();
    onTestFinished(release);
    return new Site(port);
  }

  private constructor(port: number) {
    this.port = port;
    this.url = `http://127.0.0.1:${port}`;
    this.env = { HOME: this.home, GRIDWORKS_PORT: String(port) };
  }

  /** Starts `gridworks up`, and does not wait. */
  spawn(args: string[] = []): Child {
    const child = new Child(this.launcher, ["up", ...args], this.#options());
    onTestFinished(async () => void (await child.stop()));
    return child;
  }

  async up(args: string[] = []): Promise<Child> {
    const child = this.spawn(args);
    await until("gridworks up", () => child.exit ?? child.stdout.includes("stops it."), 100_000);
    if (child.exit) throw new Error(`gridworks up ended:\n${child.stderr}`);
    return child;
  }

  async run(args: string[], env?: Environment) {
    return run(this.launcher, args, this.#options(env));
  }

  async token(...args: string[]): Promise<string> {
    return (await output(this.launcher, ["token", ...args], this.#options())).trim();
  }

  read(file: string): string {
    return readFileSync(path.join(this.data, file), "utf8").trim();
  }

  /** Runs SQL on the private database of the running launcher. Returns psql's bare rows. */
  async query(sql: string): Promise<string> {
    const args = ["-XAtc", sql, this.read("run/database-url")];
    return (await output(path.join(POSTGRES_BIN, "psql"), args)).trim();
  }

  pid(program: string): number {
    return Number(this.read(`run/${program}.pid`));
  }

  #options(env?: Environment): ChildOptions {
    return { cwd: this.home, env: { ...this.env, ...env }, user: this.user };
  }
}

/** A process that has ended counts as gone before anyone collects it. */
export function isRunning(pid: number): boolean {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}
