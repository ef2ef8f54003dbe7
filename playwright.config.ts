import { defineConfig, type Project } from "@playwright/test";
import which from "which";

// A snap has a /tmp of its own, where the tests cannot find downloads. Playwright's serves then.
const chromium = which.sync("chromium", { nothrow: true });
const executablePath = chromium && !chromium.startsWith("/snap/") ? chromium : undefined;

const MAIN_FLOWS = "mainFlows.spec.ts";

// Debian's, which ./dev installs. Ubuntu has none.
const firefox = which.sync("firefox-esr", { nothrow: true });

/**
 * This channel drives an ordinary Firefox, over WebDriver BiDi. It holds Playwright at 1.64: later
 * ones send `emulation.setMediaFeaturesOverride`, which Firefox 153 does not know.
 */
const firefoxProject = (executablePath: string): Project => ({
  name: "firefox",
  testMatch: MAIN_FLOWS,
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath },
    // Taking one adds a style to the page, which Firefox reports as a breach of the page's policy.
    screenshot: "off",
  },
});

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "build/browser-results",
  forbidOnly: true,
  // They spend much of their time waiting for grids.
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  projects: [
    { name: "chromium", testIgnore: MAIN_FLOWS, use: { launchOptions: { executablePath } } },
    ...(firefox ? [firefoxProject(firefox)] : []),
  ],
  use: {
    locale: "en-US",
    timezoneId: "Europe/Lisbon",
    screenshot: "only-on-failure",
  },
});
