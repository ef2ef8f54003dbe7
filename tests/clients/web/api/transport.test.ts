import { Code } from "@connectrpc/connect";
import { expect, test } from "vitest";
import { Channel } from "../../../../clients/web/src/api/channel";
import { traceIdOf } from "../../../../clients/web/src/api/trace";
import {
  GenerateGridResponseSchema,
  StreamGridsResponseSchema,
} from "../../../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import { fakeGateway, pass } from "./fakeGateway";

const outcome = (call) => call.catch((error) => error);

test("calls share one socket, and each gets its own answer in any order", async () => {
  const { client, accept, sockets } = fakeGateway();
  const calls = [client.generateGrid({}), client.generateGrid({ bias: "b" })];
  const socket = await accept();

  expect(socket.protocol).toBe("gridworks.v1.proto");
  expect(socket.frames).toMatchObject([
    { id: 1, method: "gridworks.grid.v1.GridService/GenerateGrid", message: { length: 0 } },
    { id: 2, method: "gridworks.grid.v1.GridService/GenerateGrid", message: { length: 3 } },
  ]);
  for (const id of [2, 1]) {
    await socket.reply(id, GenerateGridResponseSchema, { grid: { code: `${id}${id}` } });
    await socket.finish(id);
  }
  expect((await Promise.all(calls)).map(({ grid }) => grid.code)).toEqual(["11", "22"]);
  expect(sockets).toHaveLength(1);
  expect(socket.frames).toHaveLength(2);
});

test("a status fails its own call, and a complaint fails none", async () => {
  const { client, accept } = fakeGateway();
  const refused = outcome(client.generateGrid({ bias: "ab" }));
  const other = client.generateGrid({});
  const socket = await accept();

  await socket.finish(0, Code.InvalidArgument, "A frame was dropped.");
  await socket.finish(1, Code.InvalidArgument, "One character, please.");
  await socket.reply(2, GenerateGridResponseSchema, { grid: { code: "79" } });
  await socket.finish(2);

  expect(await refused).toMatchObject({
    code: Code.InvalidArgument,
    rawMessage: "One character, please.",
  });
  expect((await other).grid.code).toBe("79");
});

test("each call starts a trace, whose id comes with a fault but not with a refusal", async () => {
  const { client, accept } = fakeGateway();
  const calls = [1, 2, 3].map(() => outcome(client.generateGrid({})));
  const socket = await accept();
  await socket.finish(1, Code.Internal);
  await socket.finish(2, Code.InvalidArgument);
  await socket.hangUp();

  const ids = socket.frames.map(
    ({ traceparent }) => /^00-([0-9a-f]{32})-[0-9a-f]{16}-00$/.exec(traceparent)[1],
  );
  expect(new Set(ids).size).toBe(3);
  expect((await Promise.all(calls)).map(traceIdOf)).toEqual([ids[0], undefined, undefined]);
});

test("a bidirectional call names its method once and half-closes after its last request", async () => {
  const { client, accept } = fakeGateway();
  const requests = new Channel();
  requests.push({ paused: false });
  const responses = Array.fromAsync(client.streamGrids(requests));
  const socket = await accept();
  requests.push({ paused: true });
  requests.close();
  await socket.reply(1, StreamGridsResponseSchema, { event: { case: "grid", value: {} } });
  await socket.reply(1, StreamGridsResponseSchema, { event: { case: "state", value: {} } });
  await socket.finish(1);

  expect(socket.frames.map(({ method, halfClose }) => [method !== "", halfClose])).toEqual([
    [true, false],
    [false, false],
    [false, true],
  ]);
  expect((await responses).map(({ event }) => event.case)).toEqual(["grid", "state"]);
});

test("an abort and a deadline each cancel the call at the gateway", async () => {
  const { client, accept } = fakeGateway();
  const controller = new AbortController();
  const aborted = outcome(client.generateGrid({}, { signal: controller.signal }));
  const late = outcome(client.generateGrid({}, { timeoutMs: 1000 }));
  const socket = await accept();
  controller.abort();
  await pass(1000);

  expect((await aborted).code).toBe(Code.Canceled);
  expect((await late).code).toBe(Code.DeadlineExceeded);
  expect(socket.frames.filter(({ cancel }) => cancel).map(({ id }) => id)).toEqual([1, 2]);
});

test("a call aborted before the socket opens is never sent", async () => {
  const { client, accept, nextSocket } = fakeGateway();
  const controller = new AbortController();
  void outcome(client.generateGrid({}, { signal: controller.signal }));
  await nextSocket();
  controller.abort();
  expect((await accept()).frames).toEqual([]);
});

test("a request too large for a frame is refused instead of left waiting", async () => {
  const { client, sockets } = fakeGateway();
  const error = await outcome(client.generateGrid({ bias: "a".repeat(70_000) }));
  expect(error.code).toBe(Code.InvalidArgument);
  expect(sockets).toEqual([]);
});

test("a lost socket ends its calls as unavailable, and the next replays none of them", async () => {
  const { client, accept } = fakeGateway();
  const lost = outcome(client.generateGrid({}));
  await (await accept()).hangUp();
  expect((await lost).code).toBe(Code.Unavailable);

  void outcome(client.generateGrid({}));
  expect((await accept()).frames.map(({ id }) => id)).toEqual([2]);
});

test("reconnecting backs off to a cap, with jitter, and starts over after an answer", async () => {
  const { client, accept, nextSocket } = fakeGateway();
  async function waitAfterLosing(socket) {
    await socket.hangUp();
    const lostAt = performance.now();
    void outcome(client.generateGrid({}));
    return (await nextSocket()).createdAt - lostAt;
  }
  void outcome(client.generateGrid({}));
  const waits = [];
  while (waits.length < 12) waits.push(await waitAfterLosing(await nextSocket()));

  expect(waits[0]).toBeLessThanOrEqual(250);
  expect(Math.min(...waits.slice(4))).toBeGreaterThanOrEqual(1999);
  expect(Math.max(...waits)).toBeLessThanOrEqual(4000);
  expect(new Set(waits.slice(4)).size).toBeGreaterThan(1);

  const socket = await accept();
  await socket.finish(socket.frames[0].id, Code.NotFound);
  expect(await waitAfterLosing(socket)).toBeLessThanOrEqual(250);
});

test("a quiet link is probed, kept while it answers, and dropped when it does not", async () => {
  const { client, accept } = fakeGateway();
  const call = outcome(client.generateGrid({}));
  const socket = await accept();

  await pass(9000);
  expect(socket.frames).toHaveLength(2);
  await socket.finish(socket.frames[1].id, Code.NotFound);
  await pass(9000);
  expect(socket.readyState).toBe(1);

  await pass(1000);
  expect(socket.readyState).toBe(3);
  expect((await call).code).toBe(Code.Unavailable);
});

test("a handshake that never finishes is given up", async () => {
  const { client, nextSocket } = fakeGateway();
  const call = outcome(client.generateGrid({}));
  await nextSocket();
  await pass(10_000);
  expect((await call).code).toBe(Code.Unavailable);
});

test.each([
  [4401, 1],
  [1012, 0],
])("close code %i reports a revoked sign-in %i times", async (code, times) => {
  const { client, accept, onSignInRevoked } = fakeGateway();
  void outcome(client.generateGrid({}));
  await (await accept()).hangUp(code);
  expect(onSignInRevoked).toHaveBeenCalledTimes(times);
});
