import { expect, test } from "vitest";

import { streamedGrid } from "../../support/grids.ts";
import { Stack } from "../../support/stack.ts";
import { Visitor } from "../../support/visitor.ts";
import { until } from "../../support/waiting.ts";
import { health } from "../../support/wire.ts";

test("a program is alive but not ready until it has migrated, and logs why once", async () => {
  await using stack = await Stack.start({ programs: ["grid"], database: true });
  await stack.postgres.asSuperuser("ALTER ROLE gridworks NOLOGIN");
  const programs = [stack.game, stack.payments, stack.gateway];
  await Promise.all(programs.map((program) => program.start()));
  const status = async (route: string) => (await fetch(stack.url + route)).status;
  const readiness = () =>
    Promise.all([health(stack.game), health(stack.payments), status("/readyz")]);
  const reasons = (program: Stack["game"]) =>
    program.logs.filter(({ message }) => message === "not ready").map(({ cause }) => cause);

  await until("the reasons", () => programs.every((program) => reasons(program).length > 0));
  expect(await readiness()).toEqual(["NOT_SERVING", "NOT_SERVING", 503]);
  expect(await health(stack.game, "gridworks.game.v1.GameService")).toBe("NOT_SERVING");
  expect(await health(stack.game, "liveness")).toBe("SERVING");
  expect([await status("/healthz"), await status("/")]).toEqual([200, 200]);
  using socket = await new Visitor(stack.url).socket();
  await streamedGrid(socket);

  await stack.postgres.asSuperuser("ALTER ROLE gridworks LOGIN");
  await expect.poll(readiness).toEqual(["SERVING", "SERVING", 200]);
  for (const program of programs) {
    expect(reasons(program)).toEqual([expect.stringContaining("not permitted to log in")]);
  }
});
