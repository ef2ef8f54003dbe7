import { expect, test } from "vitest";
import { readBias } from "../../../../clients/web/src/generator/bias";

test.each([
  ["", "a", "a"],
  ["a", "ab", "b"],
  ["a", "ba", "b"],
  ["a", "aa", "a"],
  ["a", "", ""],
  ["", " x\n", "x"],
  ["", "e\u0301", "é"],
  ["", "😀", "😀"],
  ["😀", "😀😁", "😁"],
  ["", "❤\uFE0F", "❤"],
])("a box that went from %j to %j means %j", (before, after, bias) => {
  expect(readBias(before, after)).toEqual({ bias });
});

test.each([
  ["", "ab", "single character"],
  ["a", "axyz", "single character"],
  ["", "👍🏽", "several characters joined"],
  ["", "🇵🇹", "several characters joined"],
  ["a", "a ", "Type a letter"],
  ["1", "1\u0301", "Type a letter"],
  ["", "\u200b", "Type a letter"],
  ["", "\uD83D", "Type a letter"],
])("a box that went from %j to %j is refused", (before, after, reason) => {
  expect(readBias(before, after)).toEqual({ problem: expect.stringContaining(reason) });
});
