import { globSync, readFileSync } from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { output } from "../support/child.ts";
import { BIN, makeScratch, ROOT } from "../support/paths.ts";
import { doMainJob } from "./main-job.ts";
import { describeProgram } from "./programs.ts";
import { Site } from "./site.ts";

const PROGRAMS = ["dev-github", "game", "gateway", "grid", "payments"];

test("the .deb names what it needs, and runs wherever it is unpacked", async () => {
  const packages = makeScratch();
  await output("cpack", ["--config", path.join(BIN, "../CPackConfig.cmake"), "-B", packages]);
  const [deb] = globSync(`${packages}/*.deb`);
  const depends = await output("dpkg-deb", ["--field", deb, "Depends"]);
  for (const name of ["postgresql", "libgrpc++", "libpq5"]) expect(depends).toContain(name);
  expect(depends).not.toContain("-dev");

  const site = await Site.create();
  await output("dpkg-deb", ["--extract", deb, site.home]);
  const installed = globSync("*", { cwd: path.join(site.home, "usr/bin") });
  expect(installed.sort()).toEqual(["gridworks", ...PROGRAMS.map((name) => `gridworks-${name}`)]);
  site.launcher = path.join(site.home, "usr/bin/gridworks");
  await site.up();
  await doMainJob(site.url, "Ada");
});

test(".env-example lists the settings that exist, and no others", async () => {
  const described = await Promise.all(PROGRAMS.map(describeProgram));
  // The others, such as HTTPS_PROXY, count only in the environment.
  const own = described
    .flatMap(({ settings }) => settings)
    .filter((name) => name.startsWith("GRIDWORKS_"));
  const example = readFileSync(path.join(ROOT, ".env-example"), "utf8");
  expect(new Set(example.match(/GRIDWORKS_\w+(?==)/g))).toEqual(
    new Set([...own, "GRIDWORKS_DATA_DIR"]),
  );
});
