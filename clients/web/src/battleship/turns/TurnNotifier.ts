import { gameClient } from "../../api/clients";
import type { Game, WatchGamesResponse } from "../../gen/gridworks/game/v1/game_pb.js";
import { shotCount } from "../match/matchView";
import { newsOf, standingOf, titleOf } from "../match/matchWords";
import { claim, isInView, wantsNotifications } from "./notifications";

interface Turn {
  /** The same in every tab. Undefined if the turn began before this page was listening. */
  name?: string;
  over: AbortController;
}

/** Shows one notification for each turn that begins, from whichever tab hears of it first. */
export class TurnNotifier {
  readonly #openMatch: (gameId: string) => void;
  readonly #turns = new Map<string, Turn>();
  #listening = false;

  constructor(openMatch: (gameId: string) => void) {
    this.#openMatch = openMatch;
  }

  hear({ games, yourTurnGameIds }: WatchGamesResponse): void {
    const waiting = new Set(yourTurnGameIds);
    for (const gameId of this.#turns.keys()) if (!waiting.has(gameId)) this.#end(gameId);
    for (const gameId of waiting) {
      const game = games.find(({ id }) => id === gameId);
      if (game) this.#begin(game);
      else if (!this.#turns.has(gameId)) this.#catchUp(gameId);
    }
    this.#listening = true;
  }

  close(): void {
    for (const gameId of this.#turns.keys()) this.#end(gameId);
  }

  #end(gameId: string): void {
    this.#turns.get(gameId)?.over.abort();
    this.#turns.delete(gameId);
  }

  /** A turn that began while the connection was lost comes without its game. */
  #catchUp(gameId: string): void {
    const turn = { over: new AbortController() };
    this.#turns.set(gameId, turn);
    if (!this.#listening || !wantsNotifications()) return;
    gameClient.getGame({ gameId }, { signal: turn.over.signal }).then(
      ({ game }) => game && this.#begin(game),
      () => {
        // The turn is over, or the service is away again. The count still tells of it.
      },
    );
  }

  #begin({ id, state }: Game): void {
    if (state.case !== "match") return;
    const match = state.value;
    const name = `gridworks.turn.${id}.${match.phase}.${shotCount(match)}`;
    if (this.#turns.get(id)?.name === name) return;
    this.#end(id);
    const over = new AbortController();
    this.#turns.set(id, { name, over });
    if (!wantsNotifications()) return;

    void claim(name, over.signal).then(async (first) => {
      if (!first || (await isInView(id)) || over.signal.aborted) return;
      const title = `${standingOf(match).text} · ${titleOf(match)}`;
      const notification = new Notification(title, { body: newsOf(match), tag: name });
      over.signal.addEventListener("abort", () => notification.close());
      notification.addEventListener("click", () => {
        window.focus();
        this.#openMatch(id);
        notification.close();
      });
    });
  }
}
