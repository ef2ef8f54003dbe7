import { Refusal_Reason, type StreamState } from "../gen/gridworks/grid/v1/grid_pb.js";
import { biasOf, Feed, type FeedRequest, type GridStreamer } from "./Feed";
import { savedSettings } from "./savedSettings";

const saved = savedSettings("generator");

/** The private grid. Its bias is this tab's, and is restored on every new stream. */
export class GridFeed extends Feed {
  /** What to go back to if the service finds a bias invalid. */
  #lastValidBias: string;

  constructor(client: GridStreamer) {
    const { bias = "", pausedGrid } = saved.read();
    super(client, { bias, pausedGrid });
    this.#lastValidBias = bias;
  }

  protected override opening(): FeedRequest {
    return { bias: this.store.get().bias };
  }

  protected override setBias(bias: string): void {
    if (this.sendBias(bias)) return;
    // The bias in this stream's first request would lock the new one out.
    this.change({ bias });
    this.connect();
  }

  protected override takeState(state: StreamState, request?: FeedRequest): void {
    if (request?.bias === undefined) return;
    this.change(biasOf(state));
    // A lock needs no words: its countdown is on screen.
    if (!state.refusal || state.refusal.reason === Refusal_Reason.LOCKED) {
      this.#lastValidBias = state.bias;
      return;
    }
    this.explain(state.refusal.message);
    if (request.bias === this.#lastValidBias) this.#lastValidBias = "";
    // A new stream has no bias of its own to keep.
    if (state.bias !== this.#lastValidBias) this.setBias(this.#lastValidBias);
  }

  protected override save(): void {
    const { bias, paused, grid } = this.store.get();
    saved.write({ bias, pausedGrid: paused ? grid : undefined });
  }
}
