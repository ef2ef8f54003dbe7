import { copyFile, mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { build, preview, type PreviewServer } from "vite";
import { makeScratch, ROOT } from "../../support/paths.ts";
import { expect, test } from "../fixtures.ts";
import {
  ALL_EIGHT,
  EMPTY,
  expectSequenceFlows,
  expectSequenceLook,
  press,
  resetButton,
  square,
  statusLine,
} from "./sequenceScreen.ts";

const EMPTY_PROJECT = {
  "index.html": `<!doctype html><link rel="icon" href="data:,">
    <div id="root"></div><script type="module" src="/main.tsx"></script>`,
  "style.css": `@import "tailwindcss";`,
  "main.tsx": `import { createRoot } from "react-dom/client";
    import GridSequence from "./GridSequence";
    import "./style.css";
    createRoot(document.getElementById("root")!).render(<GridSequence />);`,
};

let server: PreviewServer | undefined;

test.use({ baseURL: undefined });

test.beforeAll(async () => {
  const root = makeScratch();
  await mkdir(join(root, "node_modules"));
  for (const name of ["react", "react-dom", "tailwindcss"]) {
    await symlink(join(ROOT, "node_modules", name), join(root, "node_modules", name));
  }
  for (const [name, text] of Object.entries(EMPTY_PROJECT)) await writeFile(join(root, name), text);
  const component = join(ROOT, "clients/web/src/sequence/GridSequence.tsx");
  await copyFile(component, join(root, "GridSequence.tsx"));

  await build({ root, logLevel: "error", plugins: [react(), tailwindcss()] });
  server = await preview({ root, preview: { host: "127.0.0.1", port: 0 } });
});

test.afterAll(() => server?.close());

test.beforeEach(async ({ page }) => {
  await page.clock.install({ time: 0 });
  await page.goto(server!.resolvedUrls!.local[0]);
  await page.clock.pauseAt(3_600_000);
});

test("GridSequence.tsx works alone in an empty Vite project", async ({ page }) => {
  await expectSequenceLook(page);
  await expectSequenceFlows(page);
});

test("alone, it blocks clicks and turns a square off every 200 ms, latest first", async ({
  page,
}) => {
  await press(page, ...ALL_EIGHT);
  await expect(square(page, 1)).toBeDisabled();
  await expect(square(page, 1)).toHaveCSS("cursor", "not-allowed");
  await expect(square(page, 1)).toHaveCSS("opacity", "0.6");
  await square(page, 1).click({ force: true });

  for (const [step, label] of ALL_EIGHT.toReversed().entries()) {
    await page.clock.runFor(199);
    await expect(statusLine(page)).toHaveText(
      `Selected: ${8 - step}/8 | Sequence: ${ALL_EIGHT.join(" → ")}`,
    );
    await page.clock.runFor(1);
    await expect(square(page, label)).toHaveAttribute("aria-pressed", "false");
  }
  await expect(statusLine(page)).toHaveText(EMPTY);

  await expect(square(page, 6)).toBeFocused();
  await page.keyboard.press("Space");
  await expect(statusLine(page)).toHaveText("Selected: 1/8 | Sequence: 6");
});

test("alone, Reset interrupts the reversal for good", async ({ page }) => {
  await press(page, ...ALL_EIGHT);
  await page.clock.runFor(500);
  await expect(statusLine(page)).toContainText("Selected: 6/8");
  await resetButton(page).click();
  await expect(statusLine(page)).toHaveText(EMPTY);
  await press(page, 1);
  await page.clock.runFor(5000);
  await expect(statusLine(page)).toHaveText("Selected: 1/8 | Sequence: 1");
});
