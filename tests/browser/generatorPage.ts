import type { Page } from "@playwright/test";
import { expect } from "./fixtures.ts";

export const streamStatus = (page: Page) => page.getByRole("status", { name: "Stream" });
export const biasBox = (page: Page) => page.getByRole("textbox", { name: "Bias character" });
export const currentGrid = (page: Page) => page.getByRole("table", { name: "Current grid" });

/** The live grid as it is at one instant. */
export function onScreen(page: Page) {
  return page.locator("main").evaluate((main) => ({
    cells: [...main.querySelectorAll("[aria-label='Current grid'] td")].map((td) => td.textContent),
    code: main.querySelector("[data-testid=code]").textContent,
    time: Date.parse(main.querySelector("time").dateTime),
  }));
}

/** Waits for a grid made at least `ms` after the one on screen, by the server's clock. */
export async function laterGrid(page: Page, ms = 1): Promise<void> {
  await expect(streamStatus(page)).toHaveText("Live");
  const { time } = await onScreen(page);
  await expect
    .poll(async () => (await onScreen(page)).time, { intervals: [100] })
    .toBeGreaterThanOrEqual(time + ms);
}

export async function pause(page: Page) {
  await expect(streamStatus(page)).toHaveText("Live");
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(streamStatus(page)).toHaveText("Paused");
  return onScreen(page);
}

/** Waits for a grid with 20 or more cells of `bias`, all of them marked and no others. */
export async function expectBiasedGrid(page: Page, bias: string): Promise<void> {
  await expect(async () => {
    const cells = await currentGrid(page)
      .locator("td")
      .evaluateAll((all) => all.map((td) => [td.textContent, td.hasAttribute("data-bias")]));
    expect(cells).toHaveLength(100);
    expect(cells.filter(([, marked]) => marked).length).toBeGreaterThanOrEqual(20);
    expect(cells.filter(([text, marked]) => marked !== (text === bias))).toEqual([]);
  }).toPass({ intervals: [100], timeout: 30_000 });
}
