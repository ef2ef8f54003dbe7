import { defineConfig } from "@playwright/test";
import which from "which";

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "build/browser-results",
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    launchOptions: { executablePath: which.sync("chromium") },
    locale: "en-US",
    timezoneId: "Europe/Lisbon",
    screenshot: "only-on-failure",
  },
});
