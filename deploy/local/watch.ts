// Usage: node watch.ts BIN_DIRECTORY BUILD_COMMAND...
// Runs Gridworks behind Vite's development server. When a C++ source changes, it runs the command,
// and restarts the programs that this replaced.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEnv } from "node:util";

import { createServer, type Plugin } from "vite";

const ROOT = path.resolve(import.meta.dirname, "../..");
const WEB = path.join(ROOT, "clients/web");
const SOURCES = ["gateway", "proto", "services"].map((name) => path.join(ROOT, name));
/** The first port that the launcher leaves free. */
const VITE_PORT_OFFSET = 5;
/** The watcher drops a change within 50 ms of the last to that file, so a build waits that out. */
const SETTLE_MS = 100;

const [directory = "", ...buildCommand] = process.argv.slice(2);
const bin = realpathSync(directory);
const dotEnv = parseEnv(existsSync(".env") ? readFileSync(".env", "utf8").trimStart() : "");
const port = Number(process.env.GRIDWORKS_PORT || dotEnv.GRIDWORKS_PORT || 8080);
const gateway = `http://127.0.0.1:${port}`;

/** Vite serves the pages, but the gateway gives them a guest's cookie, or sends them to /login. */
const askGatewayFirst: Plugin = {
  name: "ask-gateway-first",
  configureServer: (server) => () =>
    server.middlewares.use(async ({ url, originalUrl = "/", headers }, response, next) => {
      if (url !== "/index.html") return next();
      const options = { headers: { cookie: headers.cookie ?? "" }, redirect: "manual" } as const;
      // While the gateway restarts, the page is served all the same, and waits for it.
      const answer = await fetch(gateway + originalUrl, options).catch(() => new Response());
      await answer.body?.cancel();
      response.setHeader("set-cookie", answer.headers.getSetCookie());
      const location = answer.headers.get("location");
      if (location) response.writeHead(302, { location }).end();
      else next();
    }),
};

const vite = await createServer({
  root: WEB,
  clearScreen: false,
  plugins: [askGatewayFirst],
  server: {
    host: "127.0.0.1",
    port: port + VITE_PORT_OFFSET,
    strictPort: true,
    proxy: {
      "/api/": gateway,
      "/auth/": gateway,
      "/config.json": gateway,
      "/ws": { target: gateway, ws: true },
    },
  },
});
await vite.listen();

// setpriv stops the launcher when this process ends, however it does.
const launcher = spawn(
  "setpriv",
  ["--pdeathsig=TERM", path.join(bin, "gridworks"), "up", "--development", "--logs"],
  {
    stdio: "inherit",
    env: {
      ...process.env,
      GRIDWORKS_PUBLIC_URL: `http://127.0.0.1:${port + VITE_PORT_OFFSET}`,
      // The gateway insists on an index.html, and this one needs no build.
      GRIDWORKS_WEB_ROOT: WEB,
    },
  },
);
launcher.on("exit", (code) => process.exit(code ?? 1));
// Vite's own handler would exit before the launcher has stopped the database.
process.removeAllListeners("SIGTERM");
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => launcher.kill());

async function succeeds([command = "", ...args]: string[]): Promise<boolean> {
  const [code] = await once(spawn(command, args, { cwd: ROOT, stdio: "inherit" }), "exit");
  return code === 0;
}

/** The linker replaces a program's file, and the launcher starts again whatever ends. */
function stopReplacedPrograms(): void {
  const children = readFileSync(`/proc/${launcher.pid}/task/${launcher.pid}/children`, "utf8");
  for (const pid of children.match(/\d+/g) ?? []) {
    try {
      const file = readlinkSync(`/proc/${pid}/exe`);
      if (file.startsWith(bin) && file.endsWith(" (deleted)")) process.kill(Number(pid));
    } catch {
      // It has just ended, and will come back as the new program.
    }
  }
}

const changed = new Set<string>();
let building = false;

async function rebuild(): Promise<void> {
  building = true;
  while (changed.size > 0) {
    await sleep(SETTLE_MS);
    const files = [...changed];
    changed.clear();
    console.log(`==> Building, for ${files.join(", ")}`);
    if (files.some((file) => file.endsWith(".proto"))) await succeeds(["npm", "run", "generate"]);
    if (await succeeds(buildCommand)) stopReplacedPrograms();
    else console.log("==> The build failed. The programs run on as they were.");
  }
  building = false;
}

vite.watcher.add(SOURCES).on("all", (_event, file) => {
  const isSource = /\.(cc|h|json|proto|sql|txt)$/.test(file);
  if (!isSource || !SOURCES.some((folder) => file.startsWith(folder))) return;
  changed.add(path.relative(ROOT, file));
  if (!building) void rebuild();
});
