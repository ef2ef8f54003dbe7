import { expect, test } from "./fixtures.ts";
import { names, save, signInAfresh } from "./paymentsPage.ts";

test("a busy site says so, and the payment is saved once when there is room", async ({
  page,
  stack,
}, testInfo) => {
  await signInAfresh(page);
  const blocker = await stack.postgres.connect();
  try {
    await blocker.query("BEGIN; LOCK payments.payments IN SHARE MODE");
    await save(page, "Tea", "1");
    await expect(page.getByText("The site is busy").first()).toBeVisible();
    await expect(page.getByText("Waiting for the database")).toHaveCount(0);
    await page.screenshot({ path: testInfo.outputPath("busy.png") });
  } finally {
    await blocker.end();
  }
  await expect(names(page)).toHaveText(["Tea"]);
  await expect(page.getByText("The site is busy")).toHaveCount(0);
});
