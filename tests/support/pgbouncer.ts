import { writeFileSync } from "node:fs";
import path from "node:path";

import { Child } from "./child.ts";
import { reservePorts } from "./ports.ts";
import { ownedScratch, type Postgres, UNPRIVILEGED } from "./postgres.ts";
import { until } from "./waiting.ts";

/** The real PgBouncer in front of `postgres`. `settings` are those of its configuration file. */
export async function startPgBouncer(postgres: Postgres, settings: Record<string, unknown>) {
  const { port, release } = await reservePorts();
  const cwd = ownedScratch();
  const all = { listen_addr: "127.0.0.1", listen_port: port, auth_type: "any", ...settings };
  const lines = [
    "[databases]",
    `gridworks = host=${postgres.directory} user=gridworks`,
    "[pgbouncer]",
    "unix_socket_dir =",
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(path.join(cwd, "pgbouncer.ini"), lines.join("\n"));
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const server = new Child("pgbouncer", ["pgbouncer.ini"], { cwd, env, user: UNPRIVILEGED });
  await until("PgBouncer", () => server.exit ?? server.stderr.includes("process up"));
  if (server.exit) throw new Error(`PgBouncer did not start:\n${server.stderr}`);
  return {
    url: postgres.urlThrough(port),
    async [Symbol.asyncDispose]() {
      await server.stop("SIGKILL");
      release();
    },
  };
}
