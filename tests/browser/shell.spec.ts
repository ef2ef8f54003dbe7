import { fromBinary } from "@bufbuild/protobuf";
import { ServerFrameSchema } from "../../clients/web/src/gen/gridworks/gateway/v1/frames_pb.js";
import { expect, expectAccessible, expectFitsPhone, test } from "./fixtures.ts";
import { laterGrid, pause, streamStatus } from "./generatorPage.ts";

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

test("the gateway answers the probe that keeps a quiet socket open", async ({ page }) => {
  const opened = page.waitForEvent("websocket");
  await page.goto("/");
  const socket = await opened;
  await pause(page);
  await socket.waitForEvent("framereceived", {
    predicate: ({ payload }) => fromBinary(ServerFrameSchema, payload).id === 0xffff_ffff,
  });
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(streamStatus(page)).toHaveText("Live");
  expect(socket.isClosed()).toBe(false);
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
