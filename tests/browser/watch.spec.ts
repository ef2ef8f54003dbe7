import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";

import { expect, test } from "@playwright/test";

import { Child } from "../support/child.ts";
import { BIN, makeScratch, ROOT } from "../support/paths.ts";
import { isListening, reservePorts } from "../support/ports.ts";
import { until } from "../support/waiting.ts";
import { laterGrid } from "./generatorPage.ts";

test("./dev watch reloads styles in place, and restarts only what was rebuilt", async ({
  page,
}) => {
  test.slow();
  // A copy of the checkout, to edit. Its build is a script, which replaces the grid service.
  const copy = makeScratch();
  const inCopy = (name: string) => path.join(copy, name);
  for (const name of ["clients/web", "deploy/local", "services", "package.json", "tsconfig.json"]) {
    cpSync(path.join(ROOT, name), inCopy(name), { recursive: true });
  }
  symlinkSync(path.join(ROOT, "node_modules"), inCopy("node_modules"));
  cpSync(BIN, inCopy("bin"), {
    recursive: true,
    filter: (file) => /bin(\/gridworks.*)?$/.test(file),
  });
  const source = inCopy("services/grid/main.cc");
  const build = `! grep mistake ${source} && cp --remove-destination "${BIN}/gridworks-grid" bin`;
  const { port, release } = await reservePorts();
  writeFileSync(inCopy(".env"), `GRIDWORKS_PORT=${port}\nGRIDWORKS_DATA_DIR=data\n`);
  const pidOf = (name: string) => readFileSync(inCopy(`data/run/${name}.pid`), "utf8");

  const watch = new Child("node", ["deploy/local/watch.ts", "bin", "sh", "-c", build], {
    cwd: copy,
  });
  const printed = async (text: string) => {
    await until(text, () => watch.exit ?? watch.stdout.includes(text), 100_000);
    expect(watch.stdout, watch.stderr).toContain(text);
  };
  try {
    const url = `http://127.0.0.1:${port + 5}`;
    await printed(`running at ${url}`);
    expect(watch.stdout).toMatch(/^grid +\| .*"listening"/m);
    await page.goto(`${url}/payments`);
    await expect(page).toHaveURL(/\/login/);
    expect((await page.context().cookies()).map(({ name }) => name)).toContain("gridworks_guest");
    await page.goto(url);
    await laterGrid(page);

    await page.evaluate(() => (document.body.dataset.sameLoad = "yes"));
    appendFileSync(inCopy("clients/web/src/ui/theme.css"), "body { order: 7; }\n");
    await expect(page.locator("body[data-same-load]")).toHaveCSS("order", "7");

    const [grid, game] = [pidOf("grid"), pidOf("game")];
    writeFileSync(source, "a mistake");
    await printed("The build failed");
    expect(pidOf("grid")).toBe(grid);
    writeFileSync(source, "mended");
    await until("a new grid service", () => pidOf("grid") !== grid);
    await laterGrid(page);
    expect(pidOf("game")).toBe(game);
  } finally {
    expect(await watch.stop("SIGINT")).toEqual({ code: 0, signal: null });
    expect(await isListening(port)).toBe(false);
    release();
  }
});
