import { readFileSync } from "node:fs";
import path from "node:path";

import { expect } from "vitest";

import { Child, output } from "../support/child.ts";
import { BIN, makeScratch, ROOT } from "../support/paths.ts";
import { isListening, reservePorts } from "../support/ports.ts";
import { until } from "../support/waiting.ts";

const executable = (program: string) => path.join(BIN, `gridworks-${program}`);

/** What a program's own --help says of it. */
export async function describeProgram(program: string) {
  const help = await output(executable(program), ["--help"]);
  const port = Number(/GRIDWORKS_PORT .*\((\d+)\)/.exec(help)?.[1]);
  return { port, settings: [...new Set(help.match(/GRIDWORKS_\w+|\w+_PROXY/g))] };
}

/** Checks that the Dockerfile has a target that holds the program, runs it and exposes its port. */
export async function expectImage(program: string): Promise<void> {
  const stages = readFileSync(path.join(ROOT, "deploy/Dockerfile"), "utf8").split(/^FROM /m);
  const stage = stages.find((text) => text.startsWith(`runtime AS ${program}\n`));
  expect(stage, `the target ${program}`).toContain(`/out/bin/gridworks-${program} `);
  expect(stage).toContain(`CMD ["gridworks-${program}"]`);
  expect(stage).toContain(`EXPOSE ${(await describeProgram(program)).port}`);
}

/** Checks that each address among `env` names one of `peers`, at the port on which it listens. */
export async function expectPeers(env: Record<string, string>, peers: string[]): Promise<void> {
  for (const [name, value] of Object.entries(env)) {
    const peer = /_(\w+)_ADDR$/.exec(name)?.[1].toLowerCase();
    const program = name === "GRIDWORKS_GITHUB_URL" ? "dev-github" : peer;
    if (!program) continue;
    expect(peers).toContain(program);
    expect(value.replace(/^\w+:\/+/, "")).toBe(
      `${program}:${(await describeProgram(program)).port}`,
    );
  }
}

/** Checks that the program starts on `env`, with its peers moved to where nothing listens. */
export async function expectToStart(program: string, env: Record<string, string>): Promise<void> {
  const { port, release } = await reservePorts();
  const cwd = makeScratch();
  const local: Record<string, string> = { ...env, GRIDWORKS_PORT: String(port) };
  for (const name of (await describeProgram(program)).settings) {
    if (!name.endsWith("_ADDR")) continue;
    // The default is loopback, which is wrong for a container.
    expect(env, program).toHaveProperty(name);
    local[name] = `127.0.0.1:${port + 1}`;
  }
  if (local.GRIDWORKS_DATABASE_URL) local.GRIDWORKS_DATABASE_URL = `postgresql:///none?host=${cwd}`;
  const child = new Child(executable(program), [], { cwd, env: local });
  await until(program, async () => child.exit ?? (await isListening(port)));
  expect(child.exit, child.stderr).toBeUndefined();
  await child.stop("SIGKILL");
  release();
}
