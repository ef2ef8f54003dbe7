import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";

import { expect, onTestFinished, test } from "vitest";

import { output } from "../support/child.ts";
import { newGrid } from "../support/grids.ts";
import { gameClient, gridClient, paymentsClient } from "../support/grpc.ts";
import { makeScratch } from "../support/paths.ts";
import { Postgres, POSTGRES_BIN } from "../support/postgres.ts";
import { Program } from "../support/program.ts";
import { keySetOf } from "../support/receipts.ts";
import { Stack } from "../support/stack.ts";
import { mintToken, newUser, SEAL_KEY, TOKEN_KEY } from "../support/tokens.ts";
import { Visitor } from "../support/visitor.ts";
import { until } from "../support/waiting.ts";
import { doMainJob, listPaymentIds } from "./main-job.ts";
import { Site } from "./site.ts";

const WRITERS = 4;
const MOST_WRITES = 20_000;

const keysOf = (site: Site) => parseEnv(site.read("keys.env"));
const refusal = (text: string) => ({ code: 2, stdout: "", stderr: expect.stringContaining(text) });

/** The name, size and time of all that is under `directory`. */
const listing = (directory: string) => output("find", [directory, "-printf", "%p %s %T@\\n"]);

/** New users each save a payment and then start a game, until `stop()`. */
function startLoad(site: Site) {
  const key = keysOf(site).GRIDWORKS_TOKEN_KEYS;
  const [grids, games, payments] = (["grid", "game", "payments"] as const).map(
    (name, index) => new Program(name, site.port + 1 + index),
  );
  const saved: string[] = [];
  let isWanted = true;
  const writers = Array.from({ length: WRITERS }, async () => {
    while (isWanted && saved.length < MOST_WRITES) {
      const token = mintToken(newUser(), { key });
      const fields = { name: "Rent 'é' \\.", amount: "12.50", grid: await newGrid(grids) };
      const { payment } = await paymentsClient(payments, token).createPayment(fields);
      await gameClient(games, token).createGame({ kind: { case: "sequence", value: {} } });
      saved.push(payment!.id);
    }
  });
  const stop = () => {
    isWanted = false;
    return Promise.all(writers);
  };
  return { saved, stop };
}

test("a backup taken under load is one moment, and is the same site elsewhere", async () => {
  const [here, there] = [await Site.create(), await Site.create()];
  const temporary = makeScratch();
  here.env = { ...here.env, TMPDIR: temporary };
  there.env = { ...there.env, TMPDIR: temporary };
  const file = path.join(here.home, "my site's: backup.tgz");
  expect(await here.run(["backup", file])).toMatchObject(refusal("there is no database in"));
  expect(readdirSync(here.home)).toEqual([]);

  const launcher = await here.up();
  const adas = await doMainJob(here.url, "Ada");
  const ada = new Visitor(here.url);
  await ada.signIn("Ada");
  const token = await ada.token();
  const load = startLoad(here);
  await until("some writes", () => load.saved.length > 20);
  const before = [...load.saved];
  const taken = await here.run(["backup", file]);
  const during = load.saved.length - before.length;
  await load.stop();
  const published = await keySetOf(here.url);
  await launcher.stop();
  expect(taken).toMatchObject({ code: 0, stderr: "" });
  expect(during).toBeGreaterThan(0);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  expect(await there.run(["restore", file])).toMatchObject({ code: 0 });
  const second = await there.up();
  expect(keysOf(there)).toEqual(keysOf(here));
  expect(await keySetOf(there.url)).toEqual(published);
  const ids = (await there.query("SELECT id FROM payments.payments")).split("\n");
  expect(ids).toEqual(expect.arrayContaining(before));
  // Each game came after its owner's payment, and only the writers at work lie in between.
  const payers = "SELECT owner FROM payments.payments";
  const players = "SELECT owner FROM game.players";
  expect(await there.query(`${players} EXCEPT ${payers}`)).toBe("");
  const halfway = await there.query(`SELECT count(*) FROM (${payers} EXCEPT ${players}) AS those`);
  expect(Number(halfway)).toBeLessThanOrEqual(WRITERS);

  ada.via = there.url;
  expect(await ada.me()).toMatchObject({ login: "Ada" });
  const payments = paymentsClient(new Program("payments", there.port + 3), token);
  const [{ id, grid }] = (await payments.listPayments({})).payments;
  expect(id).toBe(adas);
  const grids = gridClient(new Program("grid", there.port + 1));
  expect(await grids.verifyGrid({ grid })).toMatchObject({ valid: true });

  // Whatever is refused changes nothing.
  const later = await doMainJob(there.url, "Ada");
  expect(await there.run(["restore", "--replace", file])).toMatchObject(refusal("is in use"));
  await second.stop();
  const untouched = await listing(there.data);
  expect(await there.run(["restore", file])).toMatchObject(refusal("--replace"));
  const whole = readFileSync(file);
  const flipped = (at: number) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const damaged = [
    ...[0, 100, whole.length - 1].map((size) => whole.subarray(0, size)),
    ...[whole.length >> 1, whole.length - 6].map(flipped),
    "PGDMP",
  ];
  for (const content of damaged) {
    writeFileSync(path.join(there.home, "damaged"), content);
    expect(await there.run(["restore", "--replace", "damaged"])).toMatchObject(refusal("damaged"));
  }
  expect(await there.run(["restore", "absent"])).toMatchObject(refusal("No such file"));
  expect(await there.run(["backup", file])).toMatchObject(refusal("exists"));
  expect(await there.run(["backup", "."])).toMatchObject(refusal("needs a file's name"));
  expect(await there.run(["backup", "a/b"])).toMatchObject(refusal("there is no folder"));
  expect(readFileSync(file).equals(whole)).toBe(true);
  expect(await listing(there.data)).toBe(untouched);

  // While it is stopped, and onto a database whose version of PostgreSQL is gone.
  expect(await there.run(["backup", "--replace", file])).toMatchObject({ code: 0 });
  writeFileSync(path.join(here.data, "postgres/data/PG_VERSION"), "11\n");
  expect(await here.run(["up"])).toMatchObject(refusal("Install the package postgresql-11"));
  expect(await here.run(["restore", "--replace", file])).toMatchObject({ code: 0 });
  expect(here.read("postgres/replaced/PG_VERSION")).toBe("11");
  await here.up();
  expect(await listPaymentIds(here.url, token)).toEqual([later, adas]);
  expect(readdirSync(temporary)).toEqual([]);
});

test("a hosted database is saved and replaced whole, and nobody else's part of it", async () => {
  await using stack = await Stack.start({
    prepare: ({ postgres }) =>
      postgres.asSuperuser("CREATE SCHEMA auth; CREATE TABLE auth.users AS SELECT 'theirs' AS a"),
  });
  const saved = await doMainJob(stack.url, "Ada");

  // The real tools, behind scripts that note what every user of the machine could see.
  const site = await Site.create();
  const tools = path.join(site.home, "99/bin");
  mkdirSync(tools, { recursive: true });
  for (const name of ["pg_dump", "psql"]) {
    const script = `#!/bin/sh\necho "$*" >>seen\nexec ${POSTGRES_BIN}/${name} "$@"\n`;
    writeFileSync(path.join(tools, name), script, { mode: 0o755 });
  }
  const password = "it's a \\ secret";
  await stack.postgres.asSuperuser(`ALTER ROLE gridworks PASSWORD $$${password}$$`);
  const rules = path.join(stack.postgres.directory, "data/pg_hba.conf");
  const url = `${stack.postgres.url}&password=${encodeURIComponent(password)}`;
  site.env = { ...site.env, GRIDWORKS_DATABASE_URL: url, GRIDWORKS_POSTGRES_DIR: site.home };
  const keys = { GRIDWORKS_TOKEN_KEYS: TOKEN_KEY, GRIDWORKS_SEAL_KEYS: SEAL_KEY };
  expect(await site.run(["backup", "file"])).toMatchObject(refusal("GRIDWORKS_TOKEN_KEYS"));
  expect(await site.run(["backup", "file"], keys)).toMatchObject({ code: 0 });

  await doMainJob(stack.url, "Ada");
  const stored = () => stack.postgres.query("SELECT id FROM payments.payments");
  expect(await site.run(["restore", "--replace", "file"])).toMatchObject(refusal("is in use"));
  await Promise.all(stack.running.map((program) => program.stop()));
  expect(await site.run(["restore", "file"])).toMatchObject(refusal("--replace"));

  // It fails at its very end, when all the rest has been dropped and loaded.
  const spoil = "tar -xf file && echo 'SELECT 1/0;' >>database.sql && tar -czf bad keys.env *.sql";
  await output("sh", ["-c", spoil], { cwd: site.home });
  expect(await site.run(["restore", "--replace", "bad"])).toMatchObject(refusal("by zero"));
  expect(await stored()).toHaveLength(2);
  expect(readdirSync(site.data)).not.toContain("keys.env");

  writeFileSync(rules, "local all postgres trust\nlocal all all scram-sha-256\n");
  await stack.postgres.asSuperuser("SELECT pg_reload_conf()");
  await expect.poll(() => stored().catch(() => "refused")).toBe("refused");
  writeFileSync(path.join(site.data, "keys.env"), "GRIDWORKS_SEAL_KEYS=former\n");
  const restored = await site.run(["restore", "--replace", "file"], { GRIDWORKS_SEAL_KEYS: "x" });
  expect(restored).toMatchObject({ code: 0, stderr: expect.stringContaining("SEAL_KEYS differs") });
  expect(keysOf(site)).toEqual(keys);
  expect(site.read("keys.env.replaced")).toBe("GRIDWORKS_SEAL_KEYS=former");
  const both = "SELECT id, a FROM payments.payments, auth.users";
  expect(await stack.postgres.asSuperuser(both)).toEqual([{ id: saved, a: "theirs" }]);
  const seen = readFileSync(path.join(site.home, "seen"), "utf8");
  expect(seen).toContain("user='gridworks'");
  expect(seen).not.toContain("secret");

  const empty = await Postgres.start();
  onTestFinished(() => empty.close());
  const other = { GRIDWORKS_DATABASE_URL: empty.url };
  expect(await site.run(["backup", "none"], other)).toMatchObject(refusal("holds nothing"));
  // The backup has no receipt key, so one that was made since is no conflict, and stays.
  appendFileSync(path.join(site.data, "keys.env"), "GRIDWORKS_RECEIPT_KEYS=later\n");
  expect(await site.run(["restore", "file"], other)).toMatchObject({ code: 0 });
  expect(keysOf(site)).toEqual({ ...keys, GRIDWORKS_RECEIPT_KEYS: "later" });
  expect(await empty.query("SELECT id FROM payments.payments")).toEqual([{ id: saved }]);
});
