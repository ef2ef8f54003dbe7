import { setTimeout as sleep } from "node:timers/promises";

export interface Outcome {
  start: number;
  ms: number;
  ok: boolean;
}

export async function timed(call: () => Promise<unknown>): Promise<Outcome> {
  const start = performance.now();
  const ok = await call().then(
    () => true,
    () => false,
  );
  return { start, ms: performance.now() - start, ok };
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

export const medianMs = (outcomes: Outcome[]) =>
  quantile(
    outcomes.map(({ ms }) => ms),
    0.5,
  );

/** Each client calls again `pauseMs` after its last answer. */
export async function closedLoop(
  clients: (() => Promise<unknown>)[],
  durationMs: number,
  pauseMs = 0,
): Promise<Outcome[]> {
  const end = performance.now() + durationMs;
  const outcomes: Outcome[] = [];
  await Promise.all(
    clients.map(async (call) => {
      while (performance.now() < end) {
        outcomes.push(await timed(call));
        if (pauseMs > 0) await sleep(pauseMs);
      }
    }),
  );
  return outcomes;
}

/** The clients call in turn at a steady rate, whatever the answers. */
export async function openLoop(
  clients: (() => Promise<unknown>)[],
  durationMs: number,
  perSecond: number,
): Promise<Outcome[]> {
  const start = performance.now();
  const calls: Promise<Outcome>[] = [];
  for (let elapsed = 0; elapsed < durationMs; elapsed = performance.now() - start) {
    while (calls.length < (elapsed * perSecond) / 1000) {
      calls.push(timed(clients[calls.length % clients.length]!));
    }
    await sleep(2);
  }
  return Promise.all(calls);
}
