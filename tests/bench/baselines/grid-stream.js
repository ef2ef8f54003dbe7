// StreamGrids in one Node process, for the baselines: the same grid, code, seal, pause and bias
// lock as Gridworks, in the gateway's JSON frames. It has the same economies too: random bytes are
// drawn in bulk, and all streams share one timer with 10 ms slices.
import { createHmac, createSecretKey, randomBytes, randomFillSync } from "node:crypto";

const PERIOD_MS = 2000;
const SLICE_MS = 10;
const LOCK_MS = 4000;
const BIAS_CELLS = 20;
const BIAS = /^[\p{L}\p{N}\p{P}\p{S}]?$/u;

const key = createSecretKey(randomBytes(32));
const pool = Buffer.alloc(16_384);
let used = pool.length;

function below(bound) {
  const limit = 256 - (256 % bound);
  for (;;) {
    if (used === pool.length) {
      randomFillSync(pool);
      used = 0;
    }
    const byte = pool[used++];
    if (byte < limit) return byte % bound;
  }
}

const cells = new Uint32Array(100);
const places = Uint8Array.from(cells.keys());
const rowViews = Array.from({ length: 10 }, (_, row) => cells.subarray(row * 10, row * 10 + 10));

function digitAt(row, column) {
  const wanted = cells[row * 10 + column];
  let count = 0;
  for (let i = 0; i < 100; i++) if (cells[i] === wanted) count++;
  return Math.floor(count / Math.ceil(count / 9));
}

export function makeGrid(bias) {
  for (let i = 0; i < 100; i++) cells[i] = 97 + below(26);
  for (let i = 0; bias && i < BIAS_CELLS; i++) {
    const other = i + below(100 - i);
    [places[i], places[other]] = [places[other], places[i]];
    cells[places[i]] = bias.codePointAt(0);
  }
  const time = new Date();
  const tens = Math.floor(time.getUTCSeconds() / 10);
  const units = time.getUTCSeconds() % 10;
  const rows = rowViews.map((row) => String.fromCodePoint.apply(null, row));
  const code = `${digitAt(tens, units)}${digitAt(units, tens)}`;
  const sealed = `grid\n${rows.join("\n")}\n${code}\n${time.getTime()}\n${bias}`;
  const seal = createHmac("sha256", key).update(sealed).digest("base64url");
  return { rows, code, generateTime: time.toISOString(), bias: bias || undefined, seal };
}

/** The streams that are due in each slice of the clock, by the slice's number. */
const agenda = new Map();
let nextSlice = Math.floor(performance.now() / SLICE_MS);

(function runDueSlices() {
  for (; nextSlice * SLICE_MS <= performance.now(); nextSlice++) {
    for (const stream of agenda.get(nextSlice) ?? []) stream.tick();
    agenda.delete(nextSlice);
  }
  setTimeout(runDueSlices, nextSlice * SLICE_MS - performance.now() + 1);
})();

export class GridStream {
  #send;
  #id = 0;
  #paused = false;
  #bias = "";
  #lockEnd = 0;
  #due;

  constructor(send) {
    this.#send = send;
  }

  receive({ id, message: { paused, bias } }) {
    const now = performance.now();
    this.#id = id;
    this.#paused = paused ?? this.#paused;
    const refusal = bias === undefined ? undefined : this.#setBias(bias, now);
    const biasLockRemaining = `${Math.max(0, this.#lockEnd - now).toFixed() / 1000}s`;
    const state = { paused: this.#paused, bias: this.#bias, biasLockRemaining, refusal };
    this.#send({ id, message: { state } });
    if (this.#due === undefined) {
      this.#due = now;
      this.tick();
    }
  }

  close() {
    this.#paused = true;
  }

  tick() {
    if (this.#paused) {
      this.#due = undefined;
      return;
    }
    this.#send({ id: this.#id, message: { grid: makeGrid(this.#bias) } });
    this.#due += PERIOD_MS;
    const slice = Math.max(nextSlice + 1, Math.ceil(this.#due / SLICE_MS));
    if (agenda.has(slice)) agenda.get(slice).push(this);
    else agenda.set(slice, [this]);
  }

  #setBias(typed, now) {
    const bias = typed
      .trim()
      .normalize()
      .replace(/[A-Z]/, (letter) => letter.toLowerCase());
    if (!BIAS.test(bias)) return { reason: "REASON_INVALID", message: "Use one character." };
    if (bias === this.#bias) return undefined;
    if (now < this.#lockEnd) return { reason: "REASON_LOCKED", message: "The bias is locked." };
    this.#bias = bias;
    if (bias) this.#lockEnd = now + LOCK_MS;
    return undefined;
  }
}
