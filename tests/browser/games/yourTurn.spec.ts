import type { Page } from "@playwright/test";
import { Opponent } from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import { expect, expectAccessible, test } from "../fixtures.ts";
import { laterGrid } from "../generatorPage.ts";
import { banner, startMatch } from "./battleshipScreen.ts";
import { play, scriptedUser, scriptMatch, signInWithScript } from "./script.ts";

test.use({ reducedMotion: "reduce" });

const fire = (cell: string) => ({ case: "fire", value: { cell } }) as const;
const section = (page: Page) =>
  page.getByRole("navigation").getByRole("link", { name: "Battleship" });

test("every page counts the turns, however old the match, and an outage goes unremarked", async ({
  page,
  stack,
}) => {
  const [me, other] = [await signInWithScript(page, stack, "/"), scriptedUser(stack)];
  const [older, newer] = [await scriptMatch(other, me), await scriptMatch(other, me)];
  for (let count = 0; count < 20; count++) {
    await me.createGame({ kind: { case: "match", value: { opponent: Opponent.COMPUTER_EASY } } });
  }
  await expect(page).toHaveTitle("Generator · Gridworks");
  await play(other, older, fire("A1"));
  await expect(page).toHaveTitle("(1) Generator · Gridworks");

  await stack.game.kill();
  try {
    await laterGrid(page);
    expect(await page.getByText("Waiting for").count()).toBe(0);
  } finally {
    await stack.game.start();
  }
  await stack.databaseReady();
  await play(other, newer, fire("A1"));
  await expect(section(page)).toHaveAccessibleName(/your turn in 2 matches$/);
  await expectAccessible(page);

  await section(page).click();
  await play(me, newer, fire("A1"));
  await expect(page).toHaveTitle("(1) Battleship · Gridworks");
  const first = page.getByRole("region", { name: "My matches" }).getByRole("link").first();
  await expect(first).toHaveAttribute("href", `/battleship/${older}`);
  await me.deleteGame({ gameId: older });
  await expect(page).toHaveTitle("Battleship · Gridworks");
  await expect(first).toContainText("the easy computer");
});

test("a guest's games are followed only once there may be a turn, and then in every tab", async ({
  page,
  context,
  stack,
}) => {
  const calls: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => calls.push(`${payload}`)),
  );
  await page.goto("/");
  await laterGrid(page);
  await laterGrid(page);
  expect(calls.join()).toContain("ListGames");
  expect(calls.join()).not.toContain("WatchGames");

  const second = await context.newPage();
  const gameId = (await startMatch(second, "A friend")).split("/").at(-1)!;
  await second.close();
  await scriptedUser(stack).joinGame({ gameId });
  await expect(page).toHaveTitle("(1) Generator · Gridworks");
  await page.reload();
  await expect(page).toHaveTitle("(1) Generator · Gridworks");
});

test("one tab notifies of each turn, once asked to, and the notification opens the match", async ({
  page,
  context,
  stack,
}) => {
  await context.grantPermissions(["notifications"]);
  const shown: { tab: Page; title: string }[] = [];
  await context.exposeBinding("noteShown", ({ page: tab }, title) => shown.push({ tab, title }));
  await context.addInitScript(() => {
    window.Notification = class extends Notification {
      constructor(title: string, options: NotificationOptions) {
        super(title, options);
        window.lastShown = this;
        void window.noteShown(`${title.split(" · ")[0]}: ${options.body.match(/\w+(?=\.$)/)}`);
      }
    };
  });
  const [me, other] = [await signInWithScript(page, stack, "/battleship"), scriptedUser(stack)];
  const second = await context.newPage();
  await second.goto("/sequence");
  const gameId = await scriptMatch(other, me);
  async function theirShot(cell: string) {
    await play(other, gameId, fire(cell));
    for (const tab of [page, second]) await expect(tab).toHaveTitle(/^\(1\)/);
  }
  async function myShot(cell: string) {
    await play(me, gameId, fire(cell));
    for (const tab of [page, second]) await expect(tab).not.toHaveTitle(/^\(/);
  }

  await theirShot("A1");
  await myShot("A1");
  await page.getByRole("switch", { name: "Notify me" }).click();
  await expect(page.getByRole("switch", { name: "Notify me" })).toBeChecked();
  await theirShot("B2");
  await expect.poll(() => shown.length).toBe(2);
  const { tab } = shown[1];
  await tab.bringToFront();
  await tab.evaluate(() => window.lastShown.dispatchEvent(new Event("click")));
  await expect(banner(tab)).toContainText(/Your turn.* at B2/);

  // Not while the match is being looked at, which a tab tells the others by holding a lock.
  const locks = () => tab.evaluate(async () => JSON.stringify(await navigator.locks.query()));
  await expect.poll(locks).toContain("viewing");
  await myShot("B2");
  await theirShot("C3");
  await myShot("C3");
  await section(tab).click();
  await expect.poll(locks).not.toContain("viewing");
  await theirShot("D4");
  await expect
    .poll(() => shown.map(({ title }) => title))
    .toEqual(["Notifications are on: them", "Your turn: B2", "Your turn: D4"]);
});
