import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";

import { describe, expect, test } from "vitest";

import { output } from "../support/child.ts";
import { BIN, makeScratch } from "../support/paths.ts";
import { composeServices } from "./compose.ts";
import { describeProgram, expectImage, expectPeers, expectToStart } from "./programs.ts";

const PRODUCTION_FILES = ["compose.yaml", "compose.production.yaml"];
const local = await composeServices(["compose.yaml"]);
const SITE = {
  GRIDWORKS_PUBLIC_URL: "https://gridworks.example.com",
  GRIDWORKS_GITHUB_CLIENT_ID: "id",
  GRIDWORKS_GITHUB_CLIENT_SECRET: "secret",
};
const production = await composeServices(PRODUCTION_FILES, SITE);

async function runKeys(volume: string) {
  const [command, ...args] = local.keys.command!;
  await output(command, args, { cwd: volume, env: { PATH: `${BIN}:${process.env.PATH}` } });
  return parseEnv(readFileSync(path.join(volume, ".env"), "utf8")) as Record<string, string>;
}

test("the keys are made on the first start, and kept on the next", async () => {
  const volume = makeScratch();
  const first = await runKeys(volume);
  const file = path.basename(local.postgres.environment!.POSTGRES_PASSWORD_FILE);
  const { username, password, hostname } = new URL(first.GRIDWORKS_DATABASE_URL);
  expect(password).toMatch(/^\w{48}$/);
  expect(password).toBe(readFileSync(path.join(volume, file), "utf8"));
  expect(username).toBe(local[hostname].environment!.POSTGRES_USER);
  expect(await runKeys(volume)).toEqual(first);
});

describe.for(Object.entries({ local, production }))("%s", ([, services]) => {
  const programs = Object.keys(services).filter((name) => services[name].build?.target === name);

  test.for(programs)("%s has an image, its port, and the settings it needs", async (program) => {
    const { build, environment = {}, ports, volumes, healthcheck } = services[program];
    expect(existsSync(path.join(build!.context, build!.dockerfile))).toBe(true);
    await expectImage(program);

    const { port, settings } = await describeProgram(program);
    expect(ports).toMatchObject([{ host_ip: "127.0.0.1", target: port, published: String(port) }]);
    expect(healthcheck?.test.join(" ")).toContain(`/127.0.0.1/${port}`);
    expect(settings).toEqual(expect.arrayContaining(Object.keys(environment)));
    await expectPeers(environment, programs);

    const hasSecrets = volumes?.some(({ target }) => target === local.keys.volumes![0].target);
    await expectToStart(program, {
      ...(hasSecrets && (await runKeys(makeScratch()))),
      ...environment,
    });
  });

  test("whatever is waited for has a health check, and the database is not published", () => {
    const waits = Object.values(services).flatMap((one) => Object.entries(one.depends_on ?? {}));
    for (const [name, { condition }] of waits) {
      expect(condition).toBe(
        services[name].healthcheck ? "service_healthy" : "service_completed_successfully",
      );
    }
    expect(services.postgres.ports).toBeUndefined();
  });
});

test("the database is kept in its volume, whatever the image's default", () => {
  const { environment, volumes } = local.postgres;
  expect(volumes).toContainEqual(
    expect.objectContaining({ source: "database", target: environment!.PGDATA }),
  );
});

test("production gives the gateway the host's proxy", async () => {
  const proxy = { HTTPS_PROXY: "http://proxy.example:3128", NO_PROXY: "git.example" };
  const { gateway } = await composeServices(PRODUCTION_FILES, { ...SITE, ...proxy });
  expect(gateway.environment).toMatchObject(proxy);
});

test("production has no stand-in, and cannot start without a GitHub app", async () => {
  expect(JSON.stringify(production)).not.toMatch(/dev-github|8084/);
  await expect(composeServices(PRODUCTION_FILES)).rejects.toThrow(/required variable GRIDWORKS_/);
});
