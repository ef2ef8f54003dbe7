import type { Locator } from "@playwright/test";
import type { Program } from "../support/program.ts";
import { accountButton, expect, expectAccessible, OUTAGE_NOISE, test, toasts } from "./fixtures.ts";
import { button } from "./games/battleshipScreen.ts";
import { form, names, save, seed, signInAfresh } from "./paymentsPage.ts";

async function traceIdIn(place: Locator): Promise<string> {
  await place.getByText("Details").press("Enter");
  return place.getByLabel("Trace id").inputValue();
}

async function expectLogged(program: Program, trace_id: string, fields: object): Promise<void> {
  await expect
    .poll(() => program.logs.filter((line) => line.trace_id === trace_id))
    .toContainEqual(expect.objectContaining(fields));
}

test("a fault offers the id under which the service logged it, and a refusal offers none", async ({
  page,
  context,
  stack,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await signInAfresh(page);
  await seed(page, stack, [{ name: "Rent" }]);
  await expect(names(page)).toHaveText(["Rent"]);
  // A character that the page lets through, and the service takes for no name at all.
  await save(page, "\u200b", "1");
  await expect(form(page).getByRole("alert")).toContainText("Not saved");
  await expect(form(page).getByLabel("Name")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByText("Details")).toHaveCount(0);

  await stack.postgres.query("ALTER TABLE payments.payments RENAME TO mislaid");
  try {
    await save(page, "Tea", "1");
    const saving = await traceIdIn(form(page));
    await button(page, "Copy").click();
    await expect(page.getByText("Copied.")).toBeVisible();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(saving);
    await button(page, "Delete Rent").press("Enter");
    const deleting = await traceIdIn(toasts(page));
    await expectAccessible(page);

    const call = (method: string) => ({ method: expect.stringMatching(method), code: "INTERNAL" });
    await expectLogged(stack.payments, saving, call("CreatePayment"));
    await expectLogged(stack.payments, deleting, call("DeletePayment"));
  } finally {
    await stack.postgres.query("ALTER TABLE payments.mislaid RENAME TO payments");
  }
});

test("an outage offers an id that holds still while the page tries again", async ({
  page,
  stack,
}) => {
  await page.goto("/sequence");
  const square = button(page, "1");
  await square.waitFor();
  await stack.postgres.stop();
  try {
    await square.click();
    const notice = page.getByRole("status").filter({ hasText: "1 change is kept" });
    const id = await traceIdIn(notice);
    await expectLogged(stack.game, id, { code: "UNAVAILABLE" });
    const tries = () => stack.game.logs.filter(({ method }) => /PlayMove/.test(`${method}`)).length;
    await expect.poll(tries).toBeGreaterThan(tries() + 1);
    await expect(notice.getByLabel("Trace id")).toHaveValue(id);
  } finally {
    await stack.postgres.start();
    await stack.databaseReady();
  }
  await expect(page.getByLabel("Trace id")).toBeHidden();
});

test("the gateway's log has the id of a sign-out and of a stream that failed", async ({
  page,
  stack,
  allowConsoleErrors,
}) => {
  allowConsoleErrors(OUTAGE_NOISE);
  await signInAfresh(page);
  await page.getByRole("link", { name: "Generator" }).click();
  await stack.grid.kill();
  try {
    const id = await traceIdIn(page.getByRole("region", { name: "Code", exact: true }));
    await expectLogged(stack.gateway, id, { method: expect.stringMatching("StreamGrids") });
  } finally {
    await stack.grid.start();
  }
  await expect(page.getByLabel("Trace id")).toBeHidden();

  await stack.postgres.stop();
  try {
    await accountButton(page).click();
    await button(page, "Sign out").click();
    await expectLogged(stack.gateway, await traceIdIn(toasts(page)), { route: "/auth/logout" });
  } finally {
    await stack.postgres.start();
    await stack.databaseReady();
  }
});
