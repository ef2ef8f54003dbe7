import { Code, ConnectError } from "@connectrpc/connect";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { keepOpen, untilDefinite } from "../../../../clients/web/src/api/retry";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const failure = (code: Code) => new ConnectError("failed", code);

test("a request is resent through indefinite failures until it is answered", async () => {
  const send = vi
    .fn()
    .mockRejectedValueOnce(failure(Code.Unavailable))
    .mockRejectedValueOnce(failure(Code.DeadlineExceeded))
    .mockResolvedValue("saved");
  const onRetry = vi.fn();
  const answer = untilDefinite(send, { onRetry });
  await vi.runAllTimersAsync();
  expect(await answer).toBe("saved");
  expect(onRetry).toHaveBeenCalledTimes(2);
});

test("a refusal is not resent", async () => {
  const send = vi.fn().mockRejectedValue(failure(Code.InvalidArgument));
  await expect(untilDefinite(send)).rejects.toMatchObject({ code: Code.InvalidArgument });
  expect(send).toHaveBeenCalledOnce();
});

test("an abort ends the resending", async () => {
  const controller = new AbortController();
  const send = vi.fn().mockRejectedValue(failure(Code.Unavailable));
  const answer = untilDefinite(send, { signal: controller.signal }).catch(() => "ended");
  await vi.advanceTimersByTimeAsync(0);
  controller.abort();
  expect(await answer).toBe("ended");
  expect(send).toHaveBeenCalledOnce();
});

/** Plays one script per opening, and returns all that the caller was told. */
async function play(...scripts: (string | Code)[][]) {
  const heard = [];
  keepOpen({
    async *open() {
      for (const step of scripts.shift() ?? [Code.NotFound]) {
        if (typeof step !== "string") throw failure(step);
        yield step;
      }
    },
    onMessage: (message) => heard.push(message),
    onInterrupt: () => heard.push("interrupted"),
    onRefusal: () => heard.push("refused"),
  });
  await vi.runAllTimersAsync();
  return heard;
}

test("a stream is reopened after a loss or an end, until it is refused", async () => {
  expect(await play(["a", Code.Unavailable], ["b"])).toEqual([
    "a",
    "interrupted",
    "b",
    "interrupted",
    "refused",
  ]);
});

test("an expired token goes unmentioned, unless the next is rejected too", async () => {
  expect(
    await play(["a", Code.Unauthenticated], ["b", Code.Unauthenticated], [Code.Unauthenticated]),
  ).toEqual(["a", "b", "interrupted", "refused"]);
});

test("a stopped stream is not reopened", async () => {
  const open = vi.fn(async function* () {});
  const stop = keepOpen({ open, onMessage: vi.fn() });
  await vi.advanceTimersByTimeAsync(0);
  stop();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(open).toHaveBeenCalledOnce();
});
