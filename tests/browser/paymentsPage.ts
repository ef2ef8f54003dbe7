import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import Papa from "papaparse";
import { gridClient, paymentsClient } from "../support/grpc.ts";
import type { Stack } from "../support/stack.ts";
import { expect, newLogin, signIn, tokenOf } from "./fixtures.ts";

export const form = (page: Page) => page.getByRole("region", { name: "New payment" });
export const saveButton = (page: Page) => page.getByRole("button", { name: "Save payment" });
export const rows = (page: Page) =>
  page.getByRole("table", { name: "Payments" }).locator("tbody tr");
export const names = (page: Page) => rows(page).getByRole("rowheader");
export const totals = (page: Page) =>
  page.getByRole("list", { name: "Totals" }).getByRole("listitem");

/** Opens Payments as a user who has none, and returns their login. */
export async function signInAfresh(page: Page): Promise<string> {
  const login = newLogin();
  await signIn(page, login);
  await expect(page.getByText("No payments yet.")).toBeVisible();
  return login;
}

export async function fillIn(page: Page, name: string, amount: string): Promise<void> {
  await form(page).getByLabel("Name").fill(name);
  await form(page).getByLabel("Amount").fill(amount);
}

export async function save(page: Page, name: string, amount: string): Promise<void> {
  await fillIn(page, name, amount);
  await saveButton(page).click();
}

/** Creates payments for the page's user over gRPC, oldest first. */
export async function seed(page: Page, stack: Stack, payments: object[]): Promise<void> {
  const client = paymentsClient(stack.payments, await tokenOf(page));
  const { grid } = await gridClient(stack.grid).generateGrid({});
  for (const payment of payments) await client.createPayment({ amount: "1", grid, ...payment });
}

export async function exportCsv(page: Page): Promise<Record<string, string>[]> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export CSV" }).click();
  const text = await readFile(await (await download).path(), "utf8");
  return Papa.parse(text, { header: true, skipEmptyLines: true }).data;
}

/** Opens a payment's dialog, and types another amount. */
export async function editAmount(page: Page, name: string, amount: string) {
  await page.getByRole("button", { name: `Edit ${name}`, exact: true }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Amount").fill(amount);
  return dialog;
}
