import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { expect, test } from "vitest";
import { showLimit, showTimeLeft } from "../../../../clients/web/src/battleship/match/clock";

test.each([
  [0, "0:00"],
  [60, "1:00"],
  [3599, "59:59"],
  [3600, "1 h 0 min"],
  [86_399, "23 h 59 min"],
  [14 * 86_400 - 1, "13 days"],
])("%i seconds left read %s", (seconds, text) => expect(showTimeLeft(seconds)).toBe(text));

test.each([
  [5, "5 seconds"],
  [60, "1 minute"],
  [90, "90 seconds"],
  [36 * 3600, "36 hours"],
  [14 * 86_400, "14 days"],
])("a limit of %i seconds reads %s", (seconds, text) =>
  expect(showLimit(durationFromMs(1000 * seconds))).toBe(text),
);
