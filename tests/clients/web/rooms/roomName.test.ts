import { expect, test } from "vitest";
import { readRoomName } from "../../../../clients/web/src/rooms/roomName";

test.each([
  ["  Cafe\u0301\t\ttill\r\n", { name: "Café till" }],
  ["😀".repeat(60), { name: "😀".repeat(60) }],
  ["x".repeat(61), { problem: "A name can have at most 60 characters, and this has 61." }],
  [" \u200b\u00a0", { problem: "Enter a name." }],
])("%j is read as %j", (typed, reading) => {
  expect(readRoomName(typed)).toEqual(reading);
});
