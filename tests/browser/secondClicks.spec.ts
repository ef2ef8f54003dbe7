import type { Locator } from "@playwright/test";
import { expect, test, toasts } from "./fixtures.ts";
import { banner, button, enemy, startMatch } from "./games/battleshipScreen.ts";
import { signInWithScript } from "./games/script.ts";
import { names, seed, signInAfresh } from "./paymentsPage.ts";
import { SlowLink } from "./SlowLink.ts";

/** A double click whose second half comes once the first has had its effect. */
async function clickTwice(target: Locator, effect: () => Promise<unknown>) {
  const { mouse } = target.page();
  await target.click();
  await effect();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

test("a double click on Ready fires no shot", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await startMatch(page, "Easy computer");
  await clickTwice(button(page, "Ready"), async () => {
    // Puts the enemy's waters under the pointer, wherever this screen has them.
    await enemy(page).waitFor();
    await enemy(page).evaluate((grid) => {
      Object.assign(grid.parentElement!.style, { position: "fixed", inset: 0, width: "100vh" });
    });
  });
  expect(await enemy(page).locator("[data-peg=empty]").count()).toBe(100);
});

test("a double click on Join does not offer to resign", async ({ page, openVisitor }) => {
  await page.goto(await startMatch(await openVisitor(), "A friend"));
  await clickTwice(button(page, "Join"), () => button(page, "Resign").waitFor());
  await expect(banner(page)).toContainText("Place your fleet");
  expect(await page.getByRole("dialog").count()).toBe(0);
});

test("two clicks on an opponent make one match on a slow link", async ({ page, stack }) => {
  await SlowLink.attach(page, 60);
  const client = await signInWithScript(page, stack, "/battleship");
  await page.getByRole("grid").waitFor();
  await page.getByRole("button", { name: "A friend" }).click();
  await page.mouse.down();
  await new Promise((resolve) => setTimeout(resolve, 150));
  await page.mouse.up();
  await expect(banner(page)).toContainText("Place your fleet");
  const { games } = await client.listGames({});
  expect(games.filter(({ state }) => state.case === "match")).toHaveLength(1);
});

test("a double click shows a grid, exports and deletes once each", async ({ page, stack }) => {
  await signInAfresh(page);
  await seed(page, stack, [{ name: "Older" }, { name: "Newer" }]);
  await expect(names(page)).toHaveCount(2);
  const dialog = page.getByRole("dialog");
  await clickTwice(button(page, "Show the grid of Older"), () => dialog.waitFor());
  await expect(dialog).toBeVisible();
  await page.mouse.click(5, 5);
  await expect(dialog).toBeHidden();

  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await clickTwice(button(page, "Export CSV"), () => toasts(page).getByText("Exported").waitFor());
  await clickTwice(button(page, "Delete Newer"), () => expect(names(page)).toHaveCount(1));
  await seed(page, stack, [{ name: "Last" }]);
  await expect(names(page)).toHaveText(["Last", "Older"]);
  expect(downloads).toHaveLength(1);
});
