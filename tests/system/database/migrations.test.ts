import { readdirSync } from "node:fs";
import path from "node:path";

import { describe, expect, test } from "vitest";

import { allPayments, newPayer } from "../../support/payments.ts";
import { ROOT } from "../../support/paths.ts";
import { Stack } from "../../support/stack.ts";
import { Visitor } from "../../support/visitor.ts";
import { until } from "../../support/waiting.ts";

const SOURCES = {
  auth: "gateway/auth/migrations",
  game: "services/game/store/migrations",
  payments: "services/payments/store/migrations",
};

describe.concurrent("migrations", () => {
  test("run once each when many replicas meet an empty database", async () => {
    await using stack = await Stack.start({
      programs: ["game", "payments", "gateway"],
      replicas: { game: 3, payments: 3, gateway: 3 },
      database: false,
    });
    await stack.postgres.start();
    await stack.databaseReady();

    const logs = stack.running.flatMap((program) => program.logs);
    expect(logs.filter((line) => line.level === "error")).toEqual([]);
    for (const [schema, directory] of Object.entries(SOURCES)) {
      const files = readdirSync(path.join(ROOT, directory)).map((file) => path.parse(file).name);
      const applied = logs.filter((line) => line.schema === schema && line.migration);
      expect(applied.map((line) => line.migration).sort()).toEqual(files.sort());
    }
    const outside = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'";
    expect(await stack.postgres.query(outside)).toEqual([]);
  });

  test("leave nothing half done when one fails, and go on once it can succeed", async () => {
    await using stack = await Stack.start({ programs: ["grid"], database: true });
    await stack.postgres.query(`CREATE SCHEMA payments; COMMENT ON SCHEMA payments IS 'Gridworks';
      CREATE TABLE payments.payments ()`);
    await stack.payments.start();
    await until("the complaint", () => stack.payments.output.includes("already exists"));
    const tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'payments'";
    expect(await stack.postgres.query(tables)).toEqual([{ tablename: "payments" }]);

    await stack.postgres.query("DROP TABLE payments.payments");
    await stack.databaseReady();
  });

  test("of a later release do not stop this one", async () => {
    await using stack = await Stack.start();
    const visitor = new Visitor(stack.url);
    await visitor.signIn("ada");
    const { client, pay } = await newPayer(stack, await visitor.token());
    await pay();

    const tables = await stack.postgres.query<{ name: string }>(
      "SELECT schemaname || '.' || tablename AS name FROM pg_tables WHERE tableowner = current_user",
    );
    for (const { name } of tables) {
      await stack.postgres.query(
        name.endsWith(".migrations")
          ? `INSERT INTO ${name} (name) VALUES ('999_from_the_future')`
          : `ALTER TABLE ${name} ADD COLUMN novelty integer NOT NULL DEFAULT 0`,
      );
    }
    await pay();

    await Promise.all([stack.game, stack.payments, stack.gateway].map((p) => p.restart()));
    await stack.databaseReady();
    expect(await visitor.me()).toMatchObject({ login: "ada" });
    await pay();
    expect(await allPayments(client)).toHaveLength(3);
  });
});
