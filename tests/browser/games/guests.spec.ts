import {
  expect,
  expectAccessible,
  finishSignIn,
  newLogin,
  signIn,
  signOut,
  test,
} from "../fixtures.ts";
import { ALL_CELLS, banner, board, button, cell, confirm, startMatch } from "./battleshipScreen.ts";
import { signInWithScript } from "./script.ts";
import { EMPTY, press, statusLine } from "./sequenceScreen.ts";

test("a guest's games follow them at sign-in, and stay with the user", async ({
  page,
  context,
}) => {
  const name = newLogin();
  const match = await startMatch(page, "Easy computer");
  const marker = cell(board(page, "Marker board"), "D4");
  await page.goto("/sequence");
  await press(page, 9, 3);
  await page.getByRole("link", { name: "Battleship" }).click();
  await marker.click();
  const other = await context.newPage();
  await other.goto("/battleship");
  await expect(cell(board(other, "Marker board"), "D4")).toHaveAttribute("data-peg", "red");
  await other.goto("/sequence");
  await expect(statusLine(other)).toHaveText("Selected: 2/8 | Sequence: 9 → 3");
  await other.close();

  await signIn(page, name, new URL(match).pathname);
  await expect(banner(page)).toContainText("Place your fleet");
  await page.getByRole("link", { name: "Sequence" }).click();
  await expect(statusLine(page)).toHaveText("Selected: 2/8 | Sequence: 9 → 3");

  // The new guest's untouched games are newer than the user's, and must not replace them.
  await signOut(page);
  await page.goto("/sequence");
  await expect(statusLine(page)).toHaveText(EMPTY);
  await page.goto(match);
  await expect(page.getByRole("heading", { name: "Match not found" })).toBeVisible();

  await signIn(page, name, "/sequence");
  await expect(statusLine(page)).toHaveText("Selected: 2/8 | Sequence: 9 → 3");
  await page.getByRole("link", { name: "Battleship" }).click();
  await expect(marker).toHaveAttribute("data-peg", "red");
  await expect(page.getByRole("link", { name: /the easy computer/ })).toBeVisible();
});

test("a board and a sequence that a guest's displace at sign-in can still be opened", async ({
  page,
  stack,
  openVisitor,
}) => {
  const name = newLogin();
  const client = await signInWithScript(page, stack, "/sequence", name);
  await press(page, 1, 2, 3);
  const { game } = await client.createGame({ kind: { case: "markerBoard", value: {} } });
  for (const name of ALL_CELLS.slice(0, 23)) {
    await client.playMove({ gameId: game!.id, move: { case: "cycle", value: { cell: name } } });
  }

  const phone = await openVisitor();
  const pegs = board(phone, "Marker board").getByLabel(/peg/);
  await phone.goto("/sequence");
  await press(phone, 9);
  await phone.getByRole("link", { name: "Battleship" }).click();
  await cell(board(phone, "Marker board"), "J10").click();
  await signIn(phone, name, "/sequence");
  await expect(statusLine(phone)).toHaveText("Selected: 1/8 | Sequence: 9");
  await phone.getByText("1 other saved sequence").click();
  await phone.getByRole("link", { name: "3 of 8 squares on" }).click();
  await expect(statusLine(phone)).toHaveText("Selected: 3/8 | Sequence: 1 → 2 → 3");

  await phone.getByRole("link", { name: "Battleship" }).click();
  await expect(pegs).toHaveCount(1);
  await phone.getByText("1 other saved board").click();
  await expectAccessible(phone);
  await phone.getByRole("link", { name: "A board with 23 pegs" }).click();
  await expect(pegs).toHaveCount(23);

  // The board that was played last is the one that every device opens.
  await cell(board(phone, "Marker board"), "J1").click();
  await expect
    .poll(async () => (await client.getGame({ gameId: game!.id })).game?.version)
    .toBe(25);
  await page.goto("/battleship");
  await expect(board(page, "Marker board").getByLabel(/peg/)).toHaveCount(24);
  await page.getByText("1 other saved board").click();
  await confirm(page, "Delete board", "Delete");
  await expect(page.getByText("other saved board")).toBeHidden();
});

test("a signed-out player is offered their seat, even after joining their own invitation", async ({
  page,
  openVisitor,
}) => {
  const name = newLogin();
  await signIn(page, name);
  const invitation = await startMatch(page, "A friend");
  await button(page, "Ready").click();

  const phone = await openVisitor();
  await phone.goto(invitation);
  await expect(phone.getByText("Is this match yours?")).toBeVisible();
  await button(phone, "Join").click();
  await button(phone, "Ready").click();
  await expect(banner(page)).toContainText("Your turn");
  await signIn(phone, name, new URL(invitation).pathname);
  for (const tab of [page, phone]) await expect(banner(tab)).toContainText("Waiting for a friend");

  await signOut(page);
  await expect(page.getByText("Watching")).toBeVisible();
  await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
  await finishSignIn(page, name);
  await expect(banner(page)).toContainText("Waiting for a friend");
});
