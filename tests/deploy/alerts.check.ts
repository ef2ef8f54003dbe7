import { readFileSync } from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { output, run } from "../support/child.ts";
import { ROOT } from "../support/paths.ts";
import { Stack } from "../support/stack.ts";
import { doMainJob } from "./main-job.ts";

const RULES = path.join(ROOT, "deploy/prometheus/alerts.yaml");
const CASES = path.join(import.meta.dirname, "alerts.yaml");
const rules = readFileSync(RULES, "utf8");

test("promtool accepts the rules, and each fires when it should", async () => {
  await output("promtool", ["check", "rules", "--lint-fatal", RULES]);
  const { code, stdout, stderr } = await run("promtool", ["test", "rules", CASES]);
  expect(code, stdout + stderr).toBe(0);
  const tested = readFileSync(CASES, "utf8").match(/(?<=alertname=")\w+/g);
  expect(new Set(tested)).toEqual(new Set(rules.match(/(?<=alert: )\w+/g)));
});

test("the programs serve every metric that a rule reads", async () => {
  await using stack = await Stack.start();
  await doMainJob(stack.url, "Ada");
  const programs = [stack.gateway, stack.grid, stack.game, stack.payments];
  const served = (await Promise.all(programs.map((program) => program.metrics()))).join("");
  expect(served.match(/^\w+/gm)).toEqual(expect.arrayContaining(rules.match(/gridworks_\w+/g)!));
});
