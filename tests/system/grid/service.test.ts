import { fromBinary } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { afterAll, describe, expect, test } from "vitest";

import {
  GenerateGridRequestSchema,
  type Grid,
  StreamGridsResponseSchema,
} from "../../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import { countOf, expectedCode, GridStream, madeAt, newGrid, ticks } from "../../support/grids.ts";
import { failure, gridClient } from "../../support/grpc.ts";
import { usage } from "../../support/usage.ts";
import { Stack } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";
import { BROKEN_UTF8, rawCall, withBytes } from "../../support/wire.ts";

const stack = await Stack.start({ programs: ["grid"] });
afterAll(() => stack.close());
const client = gridClient(stack.grid);

describe("GenerateGrid", () => {
  test("makes a different grid each time, with the right code", async () => {
    const grids = await Promise.all(Array.from({ length: 200 }, () => newGrid(stack.grid)));
    expect(grids.map((grid) => grid.code)).toEqual(grids.map(expectedCode));
    expect(new Set(grids.map((grid) => grid.rows.join())).size).toBe(200);
    expect(new Set(grids.flatMap((grid) => [...grid.rows.join("")])).size).toBe(26);
  });

  test.for([
    ["Z", "z"],
    ["\u00a0k\n", "k"],
    ["7", "7"],
    ['"', '"'],
    ["\\", "\\"],
    ["e\u0301", "é"],
    ["字", "字"],
    ["😀", "😀"],
  ] as const)("takes the bias %j as %j", async ([typed, bias]) => {
    const grid = await newGrid(stack.grid, typed);
    expect(grid.bias).toBe(bias);
    expect(countOf(grid, bias)).toBeGreaterThanOrEqual(20);
    expect(grid.rows.map((row) => [...row].length)).toEqual(Array(10).fill(10));
    expect(grid.code).toBe(expectedCode(grid));
  });

  test.for([
    ["two characters", { bias: "ab" }],
    ["a control character", { bias: "\u001b" }],
    ["a lone accent", { bias: "\u0301" }],
    ["broken UTF-8", withBytes(GenerateGridRequestSchema, {}, "bias", BROKEN_UTF8)],
  ] as const)("refuses a bias of %s", async ([, request]) => {
    expect(await failure(client.generateGrid(request))).toEqual({
      code: "InvalidArgument",
      message: expect.stringContaining("bias"),
    });
  });
});

describe("VerifyGrid", () => {
  const changes: Record<string, (grid: Grid) => Partial<Grid>> = {
    "a cell": ({ rows }) => ({ rows: rows.with(9, `${rows[9]!.slice(0, 9)}#`) }),
    "the order of rows": ({ rows }) => ({ rows: rows.toReversed() }),
    "where a row ends": ({ rows: [a, b, ...rest] }) => ({
      rows: [a! + b![0]!, b!.slice(1), ...rest],
    }),
    "the number of rows": ({ rows }) => ({ rows: [...rows, ""] }),
    "the code": ({ code }) => ({ code: code === "11" ? "12" : "11" }),
    "the time, by a minute": (grid) => ({ generateTime: timestampFromMs(madeAt(grid) + 60_000) }),
    "the time, by a nanosecond": ({ generateTime: time }) => ({
      generateTime: { ...time!, nanos: time!.nanos + 1 },
    }),
    "the time, to none": () => ({ generateTime: undefined }),
    "the bias": () => ({ bias: "" }),
    "the seal": ({ seal }) => ({ seal: seal.slice(0, -1) }),
    "the seal, to none": () => ({ seal: "" }),
  };

  test.for(Object.keys(changes))("notices a change of %s", async (what) => {
    const grid = await newGrid(stack.grid, "v");
    expect((await client.verifyGrid({ grid })).valid).toBe(true);
    const changed = { ...grid, ...changes[what]!(grid) };
    expect((await client.verifyGrid({ grid: changed })).valid).toBe(false);
  });

  test("accepts a replica's grid, and not another installation's", async () => {
    const replica = await stack.add("grid");
    const stranger = await stack.add("grid", { SEAL_KEYS: "s".repeat(32) });
    expect((await client.verifyGrid({ grid: await newGrid(replica) })).valid).toBe(true);
    expect((await client.verifyGrid({ grid: await newGrid(stranger) })).valid).toBe(false);
  });

  test("needs a grid", async () => {
    expect(await failure(client.verifyGrid({}))).toEqual({
      code: "InvalidArgument",
      message: expect.stringContaining("grid"),
    });
  });
});

describe.concurrent("StreamGrids", () => {
  test("gives a slow reader every state and the newest grid, not a backlog", async () => {
    const requests = Array.from({ length: 3 }, () => new Uint8Array());
    using call = rawCall(stack.grid, "gridworks.grid.v1.GridService/StreamGrids", requests, 0);
    await ticks(stack.grid, 3);
    const openedAt = Date.now();
    call.openWindow();

    const read = (bytes: Buffer) => fromBinary(StreamGridsResponseSchema, bytes).event;
    await call.replies.next((bytes) => {
      const event = read(bytes);
      return event.case === "grid" && madeAt(event.value) > openedAt;
    });
    // The later requests are read only once the writes have drained, so a grid can come first.
    const events = () => call.replies.items.map(read);
    const states = () => events().filter((event) => event.case === "state");
    await until("a state for each request", () => states().length >= requests.length);
    expect(states()).toHaveLength(3);
    const old = events().filter((event) => event.case === "grid" && madeAt(event.value) < openedAt);
    // One may have been on its way when the reader stopped.
    expect(old.length).toBeLessThanOrEqual(2);
  });

  test("has no thread for each stream", async () => {
    using streams = new DisposableStack();
    const open = () => streams.use(new GridStream(stack.grid, {})).nextGrid();
    await open();
    const before = usage(stack.grid.pid).threads;
    await Promise.all(Array.from({ length: 300 }, open));
    expect(usage(stack.grid.pid).threads - before).toBeLessThan(50);
  });
});
