import { afterEach, expect, test, vi } from "vitest";
import { narrowToMonth, periodsAround, today } from "../../../../clients/web/src/payments/days";
import { barsOf } from "../../../../clients/web/src/payments/monthBars";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each([
  ["Pacific/Auckland", "2027-01-01", "2026-12-01", "2026-12-31"],
  ["America/Los_Angeles", "2026-12-31", "2026-11-01", "2026-11-30"],
])("at one instant, it is in %s %s", (zone, day, from, to) => {
  vi.stubEnv("TZ", zone);
  vi.setSystemTime("2027-01-01T03:00Z");
  expect(today()).toBe(day);
  expect(periodsAround(today())["Last month"]).toEqual({ from, to });
});

test("a month ends on its last day, and keeps within the range that its bar summed", () => {
  const february = (from: string, to: string) => narrowToMonth({ from, to }, "2024-02");
  expect(february("", "")).toEqual({ from: "2024-02-01", to: "2024-02-29" });
  expect(february("2024-02-10", "2025-01-01")).toEqual({ from: "2024-02-10", to: "2024-02-29" });
  expect(february("2023-01-01", "2024-02-10")).toEqual({ from: "2024-02-01", to: "2024-02-10" });
});

const month = (month: string, amount: string, currencyCode = "EUR") => ({
  month,
  totals: [{ amount, currencyCode }],
});

test("a chart has the empty months too, and a scale for its own currency", () => {
  const months = [
    month("2025-11", "5.00"),
    month("2026-01", "900", "JPY"),
    month("2026-02", "20.00"),
  ];
  expect(barsOf(months, "EUR")).toEqual([
    { month: "2025-11", amount: "5.00", height: 0.25 },
    { month: "2025-12", height: 0 },
    { month: "2026-01", height: 0 },
    { month: "2026-02", amount: "20.00", height: 1 },
  ]);
});

test("a stray year adds no more than a year of bars", () => {
  expect(barsOf([month("2026-03", "1"), month("9999-12", "1")], "EUR")).toHaveLength(13);
});
