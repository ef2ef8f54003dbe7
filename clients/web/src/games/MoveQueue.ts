import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { messageOf } from "../api/errors";
import { newRequestId, untilDefinite } from "../api/retry";
import {
  PlayMoveRequestSchema,
  type Game,
  type PlayMoveRequest,
} from "../gen/gridworks/game/v1/game_pb.js";
import { Store } from "../ui/store";
import { rememberedMessages } from "./rememberedMessages";

/** Minutes of clicking during an outage. */
export const MAX_PENDING_MOVES = 500;

export type Move = PlayMoveRequest["move"];
export type NewMove = NonNullable<MessageInitShape<typeof PlayMoveRequestSchema>["move"]>;

interface QueueState {
  /** The service's game. It includes none of `pending`. */
  game?: Game;
  /** Moves that await an answer, oldest first. */
  pending: readonly PlayMoveRequest[];
  /** Why the oldest move is being sent again. */
  failure?: Error;
}

interface QueueOptions {
  gameId: string;
  send: (request: PlayMoveRequest) => Promise<{ game?: Game }>;
  onRefusal: (reason: string) => void;
}

/** The steps of a sequence's reversal share a version, and each has one square fewer. */
function latest(a: Game | undefined, b: Game | undefined): Game | undefined {
  if (!a || !b) return a ?? b;
  const squares = ({ state }: Game) =>
    state.case === "sequence" ? state.value.selected.length : 0;
  return (b.version - a.version || squares(a) - squares(b)) > 0 ? b : a;
}

/**
 * Sends one game's moves, and keeps what a page needs to show them at once: `pending` played on
 * top of `game`.
 *
 * Moves go one at a time, which keeps their order. While one is out, nobody can tell whether news
 * from elsewhere includes it, and showing it twice would flicker. So news waits for that move's
 * answer. Unanswered moves survive a reload, and their request ids make a resend harmless.
 */
export class MoveQueue {
  readonly store: Store<QueueState>;
  readonly #options: QueueOptions;
  readonly #journal;
  #newest?: Game;

  constructor(options: QueueOptions) {
    this.#options = options;
    this.#journal = rememberedMessages(PlayMoveRequestSchema, `moves.${options.gameId}`);
    this.store = new Store<QueueState>({ pending: this.#journal.read() });
    void this.#drain();
  }

  /** Takes in a state of the game from any source, in any order. */
  observe(game: Game | undefined): void {
    this.#newest = latest(this.#newest, game);
    if (this.store.get().pending.length === 0) this.store.update({ game: this.#newest });
  }

  readonly play = (move: NewMove): void => {
    const { gameId, onRefusal } = this.#options;
    const { pending } = this.store.get();
    if (pending.length >= MAX_PENDING_MOVES) {
      onRefusal(
        `${MAX_PENDING_MOVES} moves are waiting to be sent. Try again when they have gone.`,
      );
      return;
    }
    const request = create(PlayMoveRequestSchema, { gameId, requestId: newRequestId(), move });
    this.#record({ pending: [...pending, request] });
    if (pending.length === 0) void this.#drain();
  };

  #record(change: QueueState): void {
    this.#journal.write(change.pending);
    this.store.update(change);
  }

  async #drain(): Promise<void> {
    let lastReason;
    let [request] = this.store.get().pending;
    while (request) {
      const reason = await this.#deliver(request);
      // A burst of clicks that all fail for one reason is told so once.
      if (reason && reason !== lastReason) this.#options.onRefusal(reason);
      lastReason = reason;
      const pending = this.store.get().pending.slice(1);
      [request] = pending;
      this.#record({ game: this.#newest, pending, failure: undefined });
    }
  }

  /** Resolves to the reason if the move is refused. */
  async #deliver(request: PlayMoveRequest): Promise<string | undefined> {
    try {
      const { game } = await untilDefinite(() => this.#options.send(request), {
        onRetry: (failure) => this.store.update({ failure }),
      });
      this.observe(game);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}
