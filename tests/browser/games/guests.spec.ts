import { randomUUID } from "node:crypto";
import type { Page } from "@playwright/test";
import { expect, signIn, test } from "../fixtures.ts";
import { banner, board, button, cell, startMatch } from "./battleshipScreen.ts";
import { EMPTY, press, statusLine } from "./sequenceScreen.ts";

async function signOut(page: Page) {
  await page.getByRole("button", { name: /^Account/ }).click();
  await button(page, "Sign out").click();
  await expect(page.getByRole("link", { name: "Sign in" }).first()).toBeVisible();
}

test("a guest's games follow them at sign-in, and stay with the user", async ({
  page,
  context,
}) => {
  const name = `sailor-${randomUUID().slice(0, 8)}`;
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
