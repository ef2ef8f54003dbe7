import { defineConfig } from "@playwright/test";
import which from "which";

// A snap has a /tmp of its own, where the tests cannot find downloads. Playwright's serves then.
const chromium = which.sync("chromium", { nothrow: true });
const executablePath = chromium && !chromium.startsWith("/snap/") ? chromium : undefined;

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "build/browser-results",
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    launchOptions: { executablePath },
    locale: "en-US",
    timezoneId: "Europe/Lisbon",
    screenshot: "only-on-failure",
  },
});
