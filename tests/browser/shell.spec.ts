import { expect, expectAccessible, expectFitsPhone, test } from "./fixtures.ts";
import { laterGrid, streamStatus } from "./generatorPage.ts";

test("each page has its title, and all share one socket and one grid stream", async ({ page }) => {
  const sockets = [];
  const streams = [];
  page.on("websocket", (socket) => {
    sockets.push(socket);
    socket.on(
      "framesent",
      ({ payload }) => payload.includes("/StreamGrids") && streams.push(payload),
    );
  });
  await page.goto("/");
  await expect(streamStatus(page)).toHaveText("Live");
  for (const name of ["Sequence", "Battleship", "Generator"]) {
    const link = page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });
    await link.click();
    await expect(page).toHaveTitle(`${name} · Gridworks`);
    await expect(link).toHaveAttribute("aria-current", "page");
  }
  await laterGrid(page);
  expect(sockets).toHaveLength(1);
  expect(streams).toHaveLength(1);
});

test("an unknown address gets a page that leads home", async ({ page, allowConsoleErrors }) => {
  allowConsoleErrors(/status of 404/);
  expect((await page.goto("/no/such/page")).status()).toBe(404);
  await expect(page).toHaveTitle("Page not found · Gridworks");
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to content" })).toBeInViewport();
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("heading", { name: "Generator" })).toBeVisible();
});
