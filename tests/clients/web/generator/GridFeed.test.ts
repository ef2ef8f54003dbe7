import { fromBinary } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import {
  Refusal_Reason,
  StreamGridsRequestSchema,
  StreamGridsResponseSchema,
} from "../../../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import { GridFeed } from "../../../../clients/web/src/generator/GridFeed";
import { fakeGateway, pass } from "../api/fakeGateway";

beforeEach(() => sessionStorage.clear());

/** A feed that has had its first answer and a grid with the code 11. */
async function liveFeed() {
  const gateway = fakeGateway();
  const feed = new GridFeed(gateway.client);
  onTestFinished(feed.start());
  const socket = await gateway.accept();
  const opening = () => socket.frames.findLast(({ method }) => method);
  const send = (kind, value) =>
    socket.reply(opening().id, StreamGridsResponseSchema, { event: { case: kind, value } });
  await send("state", { paused: false });
  await send("grid", { code: "11" });
  return { ...gateway, feed, socket, opening, send, state: feed.store.get };
}

test("a pause holds the grid on screen, though another was on its way", async () => {
  const { feed, send, state } = await liveFeed();
  feed.setPaused(true);
  await send("grid", { code: "22" });
  await send("state", { paused: true });
  await pass(8000);
  expect(state()).toMatchObject({ status: "paused", grid: { code: "11" } });
});

test("after a resume, the old grid is not called live", async () => {
  const { feed, send, state } = await liveFeed();
  feed.setPaused(true);
  await send("state", { paused: true });
  feed.setPaused(false);
  await send("state", { paused: false });
  expect(state().status).toBe("resuming");
  await send("grid", { code: "22" });
  expect(state()).toMatchObject({ status: "live", grid: { code: "22" } });
});

test("a silent stream stops looking live, and is then replaced", async () => {
  const { opening, state } = await liveFeed();
  await pass(3000);
  expect(state().status).toBe("live");
  await pass(1000);
  expect(state().status).toBe("reconnecting");
  await pass(4000);
  expect(opening().id).toBe(2);
});

test("a new stream restores the pause, and a bias that was typed while there was none", async () => {
  const { feed, socket, opening, send, state } = await liveFeed();
  feed.setPaused(true);
  await socket.finish(1, Code.Unavailable);
  feed.enterBias({ bias: "z" });
  expect(state().status).toBe("reconnecting");

  await pass(250);
  expect(fromBinary(StreamGridsRequestSchema, opening().message)).toMatchObject({
    paused: true,
    bias: "z",
  });
  await send("state", { paused: true, bias: "z", biasLockRemaining: { seconds: 4n } });
  expect(state()).toMatchObject({
    status: "paused",
    bias: "z",
    lockedUntil: performance.now() + 4000,
  });
});

test("an answer to an earlier request does not undo a later bias", async () => {
  const { feed, send, state } = await liveFeed();
  feed.enterBias({ bias: "y" });
  feed.enterBias({ bias: "z" });
  await send("state", { bias: "y" });
  expect(state().bias).toBe("z");
});

test("a refused bias gives way to the service's, with the reason", async () => {
  const { feed, send, state } = await liveFeed();
  feed.enterBias({ bias: "\u0301" });
  await send("state", { bias: "", refusal: { reason: Refusal_Reason.INVALID, message: "No." } });
  expect(state()).toMatchObject({ bias: "", refusal: "No." });
  await pass(6000);
  expect(state().refusal).toBeUndefined();
});

/** A feed that starts with the bias "z", and is given `typed` before its socket has opened. */
async function typedWhileOpening(typed: string) {
  sessionStorage.setItem("gridworks.generator", '{"bias":"z"}');
  const gateway = fakeGateway();
  const feed = new GridFeed(gateway.client);
  onTestFinished(feed.start());
  await gateway.nextSocket();
  feed.enterBias({ bias: typed });
  const socket = await gateway.accept();
  const biases = () =>
    socket.frames.map(({ message }) => fromBinary(StreamGridsRequestSchema, message).bias);
  return { feed, socket, biases };
}

test.each(["q", ""])("%j typed while the socket opens is the only bias sent", async (typed) => {
  const { biases } = await typedWhileOpening(typed);
  expect(biases()).toEqual([typed]);
});

test("an invalid bias typed while the socket opens gives way to the valid one", async () => {
  const { feed, socket, biases } = await typedWhileOpening("\u0301");
  await socket.reply(socket.frames[0].id, StreamGridsResponseSchema, {
    event: {
      case: "state",
      value: { refusal: { reason: Refusal_Reason.INVALID, message: "No." } },
    },
  });
  expect(biases()).toEqual(["\u0301", "z"]);
  expect(feed.store.get()).toMatchObject({ bias: "z", refusal: "No." });
});

test("the next page load starts with the bias and the paused grid", async () => {
  const { client, feed, send } = await liveFeed();
  const grid = { code: "33", seal: "s", generateTime: { seconds: 36n, nanos: 123_000_000 } };
  await send("grid", grid);
  feed.enterBias({ bias: "😀" });
  feed.setPaused(true);
  expect(new GridFeed(client).store.get()).toMatchObject({ paused: true, bias: "😀", grid });
});

test.each(["{", "null", '{"bias":7,"pausedGrid":{"rows":1}}'])(
  "%s in storage is ignored",
  (text) => {
    sessionStorage.setItem("gridworks.generator", text);
    expect(new GridFeed(fakeGateway().client).store.get()).toMatchObject({
      paused: false,
      bias: "",
    });
  },
);
