import type { Page } from "@playwright/test";
import { expect } from "../fixtures.ts";

export const EMPTY = "Selected: 0/8 | Sequence: none";
export const ALL_EIGHT = [1, 4, 8, 3, 9, 2, 7, 6];

export const square = (page: Page, label: number) => page.getByTitle(`Square ${label}`);
export const statusLine = (page: Page) => page.getByText(/^Selected: /);
export const resetButton = (page: Page) => page.getByRole("button", { name: "Reset" });

export async function press(page: Page, ...labels: number[]) {
  for (const label of labels) await square(page, label).click();
}

/** Names the colour that a property of a square has come to, however the browser spells it. */
function colourOf(page: Page, label: number, property: string) {
  return expect.poll(async () => {
    const [red, green, blue, alpha] = await square(page, label).evaluate((element, name) => {
      const pixel = new OffscreenCanvas(1, 1).getContext("2d")!;
      pixel.fillStyle = getComputedStyle(element).getPropertyValue(name);
      pixel.fillRect(0, 0, 1, 1);
      return [...pixel.getImageData(0, 0, 1, 1).data];
    }, property);
    if (alpha < 255) return alpha === 0 ? "transparent" : "tinted";
    if (green > 1.5 * Math.max(red, blue)) return "green";
    return Math.max(red, green, blue) - Math.min(red, green, blue) < 40 ? "gray" : "other";
  });
}

/** The layout and look that the component has wherever it is shown. */
export async function expectSequenceLook(page: Page) {
  await expect(statusLine(page)).toHaveText(EMPTY);
  const grid = page.getByRole("group", { name: "Squares" });
  await expect(grid.getByRole("button")).toHaveText(["1", "2", "3", "4", "6", "7", "8", "9"]);

  const { x, y, width } = (await grid.boundingBox())!;
  const pageWidth = await page.evaluate(() => document.body.clientWidth);
  expect(Math.abs(x + width / 2 - pageWidth / 2)).toBeLessThanOrEqual(1);
  const pitch = (width - 30) / 2;
  expect(pitch).toBeGreaterThan(30);
  for (const label of ALL_EIGHT) {
    expect(await square(page, label).boundingBox()).toEqual({
      x: x + pitch * ((label - 1) % 3),
      y: y + pitch * Math.floor((label - 1) / 3),
      width: 30,
      height: 30,
    });
  }
  await expect(grid.locator("> :nth-child(5)")).toBeHidden();

  await expect(square(page, 1)).toHaveCSS("cursor", "pointer");
  await expect(square(page, 1)).toHaveCSS("transition-property", /background-color/);
  await colourOf(page, 1, "background-color").toBe("transparent");
  await colourOf(page, 1, "border-top-color").toBe("gray");
  await square(page, 1).hover();
  await colourOf(page, 1, "background-color").toBe("tinted");
}

/** Selecting, deselecting and Reset, from an empty grid back to an empty one. */
export async function expectSequenceFlows(page: Page) {
  await press(page, 1);
  await expect(statusLine(page)).toHaveText("Selected: 1/8 | Sequence: 1");
  await colourOf(page, 1, "background-color").toBe("green");
  await colourOf(page, 1, "border-top-color").toBe("green");
  await press(page, 4);
  await expect(statusLine(page)).toHaveText("Selected: 2/8 | Sequence: 1 → 4");

  await press(page, 1);
  await expect(statusLine(page)).toHaveText("Selected: 1/8 | Sequence: 1 → 4");
  await press(page, 3);
  await colourOf(page, 1, "background-color").toBe("transparent");
  await colourOf(page, 1, "border-top-color").toBe("gray");
  await press(page, 1);
  await expect(statusLine(page)).toHaveText("Selected: 3/8 | Sequence: 1 → 4 → 3 → 1");

  await resetButton(page).click();
  await expect(statusLine(page)).toHaveText(EMPTY);
  await expect(page.getByRole("button", { pressed: true })).toHaveCount(0);
}
