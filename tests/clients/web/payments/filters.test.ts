import { timestampDate } from "@bufbuild/protobuf/wkt";
import { afterEach, expect, test, vi } from "vitest";
import { toListRequest } from "../../../../clients/web/src/payments/filters";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["America/New_York", "2025-06-01", "2025-06-01T04:00", "2025-06-02T04:00"],
  ["Europe/Lisbon", "2025-03-30", "2025-03-30T00:00", "2025-03-30T23:00"],
  ["America/Santiago", "2025-09-07", "2025-09-07T04:00", "2025-09-08T03:00"],
])("in %s, %s is the whole local day", (zone, day, start, end) => {
  vi.stubEnv("TZ", zone);
  const { startTime, endTime } = toListRequest({ query: "", from: day, to: day });
  expect([startTime, endTime].map(timestampDate)).toEqual([
    new Date(`${start}Z`),
    new Date(`${end}Z`),
  ]);
});

test("an empty day leaves its end of the range open", () => {
  expect(toListRequest({ query: " rent ", from: "", to: "" })).toEqual({ query: "rent" });
});
