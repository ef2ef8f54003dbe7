import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";

import { describe, expect, test } from "vitest";
import which from "which";

import { output } from "../support/child.ts";
import { BIN, makeScratch } from "../support/paths.ts";
import { composeProject, composeServices, type Service } from "./compose.ts";
import { describeProgram, expectImage, expectPeers, expectToStart } from "./programs.ts";

const PRODUCTION_FILES = ["compose.yaml", "compose.production.yaml"];
const HTTPS_FILES = [...PRODUCTION_FILES, "compose.https.yaml"];
const local = await composeServices(["compose.yaml"]);
const SITE = {
  GRIDWORKS_PUBLIC_URL: "https://gridworks.example.com",
  GRIDWORKS_GITHUB_CLIENT_ID: "id",
  GRIDWORKS_GITHUB_CLIENT_SECRET: "secret",
};
const production = await composeServices(PRODUCTION_FILES, SITE);
const https = await composeServices(HTTPS_FILES, SITE);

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

test("a volume from before receipts gets their key, once", async () => {
  const volume = makeScratch();
  writeFileSync(path.join(volume, ".env"), "GRIDWORKS_SEAL_KEYS=old");
  const keys = await runKeys(volume);
  expect(keys).toEqual({
    GRIDWORKS_SEAL_KEYS: "old",
    GRIDWORKS_RECEIPT_KEYS: expect.stringMatching(/^\w{64}$/),
  });
  expect(await runKeys(volume)).toEqual(keys);
});

describe.for(Object.entries({ local, production, https }))("%s", ([, services]) => {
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

test("each setting of a public site reaches every program that reads it", async () => {
  const chosen = {
    GRIDWORKS_ALLOWED_USERS: "ada, id:7",
    GRIDWORKS_ALLOWED_ORGS: "org/team",
    GRIDWORKS_GUESTS: "off",
    GRIDWORKS_TRUSTED_PROXIES: "172.18.0.1",
    GRIDWORKS_PUBLIC_GRPC: "on",
  };
  const services = await composeServices(PRODUCTION_FILES, { ...SITE, ...chosen });
  expect(services.gateway.environment).toMatchObject(chosen);
  for (const program of ["grid", "game", "payments"]) {
    const { settings } = await describeProgram(program);
    const read = Object.entries(chosen).filter(([name]) => settings.includes(name));
    const { environment = {} } = services[program];
    expect(environment).toMatchObject(Object.fromEntries(read));
    await expectToStart(program, { ...(await runKeys(makeScratch())), ...environment });
  }
});

test("production has no stand-in, and cannot start without a GitHub app", async () => {
  expect(JSON.stringify(production)).not.toMatch(/dev-github|8084/);
  await expect(composeServices(PRODUCTION_FILES)).rejects.toThrow(/required variable GRIDWORKS_/);
});

describe("Caddy", () => {
  /** Runs the service's command on its files, with a Caddy that only prints its configuration. */
  async function configurationOf({ command, environment, volumes }: Service) {
    const root = makeScratch();
    for (const { source, target } of volumes!.filter((volume) => volume.read_only)) {
      cpSync(source, root + target, { recursive: true });
    }
    await output("sed", ["-i", `s|import |&${root}|`, `${root}/etc/caddy/Caddyfile`]);
    const script = `#!/bin/sh\nexec ${which.sync("caddy")} adapt "$2" "${root}$3"\n`;
    writeFileSync(path.join(root, "caddy"), script, { mode: 0o755 });
    const env = { ...environment, HOME: root, PATH: `${root}:${process.env.PATH}` };
    return output(command![0], command!.slice(1), { env });
  }

  test.for([
    ["", ["gateway"]],
    ["off", ["gateway"]],
    ["On", ["gateway", "grid", "game", "payments"]],
    ["true", ["gateway", "grid", "game", "payments"]],
  ] as const)("with PUBLIC_GRPC=%j serves the whole domain from %j", async ([value, programs]) => {
    const GRIDWORKS_PUBLIC_URL = `${SITE.GRIDWORKS_PUBLIC_URL}/`;
    const env = { ...SITE, GRIDWORKS_PUBLIC_URL, GRIDWORKS_PUBLIC_GRPC: value };
    const services = await composeServices(HTTPS_FILES, env);
    const json = await configurationOf(services.caddy);
    const { listen, routes } = JSON.parse(json).apps.http.servers.srv0;
    expect([listen, routes[0].match]).toEqual([[":443"], [{ host: ["gridworks.example.com"] }]]);
    const dialled = new Set(json.match(/(?<="dial":")[^"]+/g));
    const addresses = programs.map((name) => `${name}:${services[name].ports![0].target}`);
    expect(dialled).toEqual(new Set(addresses));
  });

  test("reaches the programs and not the database, from where the gateway trusts it", async () => {
    const { services, networks } = await composeProject(HTTPS_FILES, SITE);
    const [network, ...others] = Object.keys(services.caddy.networks!);
    expect(others).toEqual([]);
    const near = Object.keys(services).filter((name) => network in (services[name].networks ?? {}));
    expect(near.sort()).toEqual(["caddy", "game", "gateway", "grid", "payments"]);
    const [{ subnet }] = networks[network].ipam.config!;
    expect(services.gateway.environment!.GRIDWORKS_TRUSTED_PROXIES).toBe(subnet);
  });
});
