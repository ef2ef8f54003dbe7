import { durationMs } from "@bufbuild/protobuf/wkt";
import type { Client } from "@connectrpc/connect";
import { Channel } from "../api/channel";
import { keepOpen } from "../api/retry";
import {
  Refusal_Reason,
  type Grid,
  type GridService,
  type StreamState,
} from "../gen/gridworks/grid/v1/grid_pb.js";
import { Store } from "../ui/store";
import type { BiasReading } from "./bias";
import { loadSettings, saveSettings } from "./savedSettings";

/** Grids come every 2 s. One that is this old has missed its successor, and is no longer live. */
const STALE_MS = 3500;
/** After this much more silence the stream is given up, and another is opened. */
const GIVE_UP_MS = 3500;

/** How long setting a bias locks it. The service's answer says how much of that is left. */
export const LOCK_MS = 4000;
/** The box never holds what was refused, so the reason stays only long enough to be read. */
const REFUSAL_MS = 6000;

export type FeedStatus = "connecting" | "live" | "paused" | "resuming" | "reconnecting";

export interface FeedState {
  status: FeedStatus;
  grid?: Grid;
  paused: boolean;
  /** The bias last asked for, until the service answers; then the service's. */
  bias: string;
  /** When the bias lock ends, on the clock of `performance.now()`. */
  lockedUntil: number;
  /** Why what was just typed was not taken. */
  refusal?: string;
  /** What ended the last stream, until another answers. */
  failure?: Error;
}

interface Request {
  paused?: boolean;
  bias?: string;
}

/** The page's one StreamGrids call. It restores pause and bias on every new stream. */
export class GridFeed {
  readonly store: Store<FeedState>;
  readonly #client: Pick<Client<typeof GridService>, "streamGrids">;
  #requests?: Channel<Request>;
  #unanswered: Request[] = [];
  #attempt?: AbortController;
  #watchdog?: ReturnType<typeof setTimeout>;
  #refusalTimer?: ReturnType<typeof setTimeout>;
  #stopStream?: () => void;
  /** Whether the current stream has answered. */
  #heard = false;
  /** What to go back to if the service finds a bias invalid. */
  #lastValidBias: string;

  constructor(client: Pick<Client<typeof GridService>, "streamGrids">) {
    this.#client = client;
    const { bias, pausedGrid } = loadSettings();
    this.#lastValidBias = bias;
    this.store = new Store<FeedState>({
      status: pausedGrid ? "paused" : "connecting",
      grid: pausedGrid,
      paused: pausedGrid !== undefined,
      bias,
      lockedUntil: 0,
    });
  }

  /** Returns the function that stops it. */
  start(): () => void {
    this.#connect();
    return () => {
      this.#stopStream?.();
      clearTimeout(this.#watchdog);
    };
  }

  #connect(): void {
    this.#stopStream?.();
    this.#stopStream = keepOpen({
      open: (signal) => this.#open(signal),
      onMessage: ({ event }) => {
        if (event.case === "grid") this.#onGrid(event.value);
        if (event.case === "state") this.#onState(event.value);
      },
      onInterrupt: (failure) => this.#onLost(failure),
      onRefusal: (failure) => this.#onLost(failure),
    });
  }

  /** Holds the grid that is on screen now, even if another is already on its way. */
  setPaused(paused: boolean): void {
    const { status, grid } = this.store.get();
    if (!grid) return;
    const next = paused ? "paused" : "resuming";
    this.#change({ paused, status: status === "reconnecting" ? status : next });
    this.#send({ paused });
    this.#expectMessage();
  }

  /** Takes what was typed in the bias box. */
  enterBias(reading: BiasReading): void {
    this.#explain("problem" in reading ? reading.problem : undefined);
    if ("bias" in reading && reading.bias !== this.store.get().bias) this.#setBias(reading.bias);
  }

  dismissRefusal(): void {
    this.#explain(undefined);
  }

  #setBias(bias: string): void {
    if (this.#heard && this.store.get().status !== "reconnecting") {
      this.#change({ bias, lockedUntil: bias ? performance.now() + LOCK_MS : 0 });
      this.#send({ bias });
    } else {
      // The bias in this stream's first request would lock the new one out.
      this.#change({ bias });
      this.#connect();
    }
  }

  #explain(refusal: string | undefined): void {
    clearTimeout(this.#refusalTimer);
    this.store.update({ refusal });
    if (refusal) this.#refusalTimer = setTimeout(() => this.dismissRefusal(), REFUSAL_MS);
  }

  #open(signal: AbortSignal) {
    this.#requests?.close();
    this.#requests = new Channel();
    this.#unanswered = [];
    this.#heard = false;
    this.#attempt = new AbortController();
    const { paused, bias } = this.store.get();
    this.#send({ paused, bias });
    this.#expectMessage();
    return this.#client.streamGrids(this.#requests, {
      signal: AbortSignal.any([signal, this.#attempt.signal]),
    });
  }

  #send(request: Request): void {
    this.#unanswered.push(request);
    this.#requests?.push(request);
  }

  #onGrid(grid: Grid): void {
    if (this.store.get().paused) return;
    this.store.update({ grid, status: "live" });
    this.#expectMessage();
  }

  #onState(state: StreamState): void {
    const request = this.#unanswered.shift();
    this.#heard = true;
    this.store.update({ failure: undefined });
    if (this.store.get().paused) {
      this.store.update({ status: "paused" });
      this.#expectMessage();
    }
    const superseded = this.#unanswered.some(({ bias }) => bias !== undefined);
    if (request?.bias === undefined || superseded) return;

    const lockMs = state.biasLockRemaining ? durationMs(state.biasLockRemaining) : 0;
    this.#change({ bias: state.bias, lockedUntil: performance.now() + lockMs });
    // A lock needs no words: its countdown is on screen.
    if (!state.refusal || state.refusal.reason === Refusal_Reason.LOCKED) {
      this.#lastValidBias = state.bias;
      return;
    }
    this.#explain(state.refusal.message);
    if (request.bias === this.#lastValidBias) this.#lastValidBias = "";
    // A new stream has no bias of its own to keep.
    if (state.bias !== this.#lastValidBias) this.#setBias(this.#lastValidBias);
  }

  #onLost(failure: Error): void {
    clearTimeout(this.#watchdog);
    this.store.update({ status: "reconnecting", failure });
  }

  /** Watches for silence, unless the stream is paused and owes nothing. */
  #expectMessage(): void {
    clearTimeout(this.#watchdog);
    if (this.store.get().paused && this.#unanswered.length === 0) return;
    this.#watchdog = setTimeout(() => {
      this.store.update({ status: "reconnecting" });
      this.#watchdog = setTimeout(() => this.#attempt?.abort(), GIVE_UP_MS);
    }, STALE_MS);
  }

  #change(change: Partial<FeedState>): void {
    this.store.update(change);
    const { bias, paused, grid } = this.store.get();
    saveSettings({ bias, pausedGrid: paused ? grid : undefined });
  }
}
