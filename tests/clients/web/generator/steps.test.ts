import { expect, test } from "vitest";
import { stepsOf } from "../../../../clients/web/src/generator/steps";

const at = (second: number) => ({ seconds: 1_700_000_040n + BigInt(second), nanos: 999_000_000 });

/** A grid whose first `count` cells hold `character`. */
function rowsWith(character: string, count: number) {
  const cells = Array.from({ length: 100 }, (_, index) => (index < count ? character : "a"));
  return Array.from({ length: 10 }, (_, row) => cells.slice(row * 10, row * 10 + 10).join(""));
}

test("second 36 counts the cells [3,6] and [6,3]", () => {
  const rows = Object.assign(rowsWith("a", 0), {
    0: "vvvvvvaaaa",
    3: "aaaaaavaaa",
    6: "ccccccccca",
  });
  expect(stepsOf({ rows, generateTime: at(36) })).toMatchObject({
    seconds: "36",
    first: { row: 3, column: 6, character: "v", count: 7, digit: 7 },
    second: { row: 6, column: 3, character: "c", count: 9, digit: 9 },
  });
});

test.each([
  [1, 1],
  [9, 9],
  [10, 5],
  [11, 5],
  [19, 6],
  [20, 6],
  [23, 7],
  [28, 7],
  [100, 8],
])("a count of %i gives %i", (count, digit) => {
  expect(stepsOf({ rows: rowsWith("z", count), generateTime: at(0) }).first.digit).toBe(digit);
});

test("an emoji is one cell", () => {
  expect(stepsOf({ rows: rowsWith("😀", 20), generateTime: at(7) })).toMatchObject({
    seconds: "07",
    first: { character: "😀", count: 20 },
    second: { character: "a", count: 80 },
  });
});
