import type { MessageInitShape } from "@bufbuild/protobuf";
import { onTestFinished } from "vitest";

import { Opponent } from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import type {
  CreateGameRequestSchema,
  Game,
  PlayMoveRequestSchema,
} from "../../../clients/web/src/gen/gridworks/game/v1/game_pb.js";
import { type GameClient, gameClient } from "../../support/grpc.ts";
import type { Program } from "../../support/program.ts";
import { mintToken, newUser } from "../../support/tokens.ts";
import { Feed } from "../../support/waiting.ts";

export type Kind = NonNullable<MessageInitShape<typeof CreateGameRequestSchema>["kind"]>;
export type Move = NonNullable<MessageInitShape<typeof PlayMoveRequestSchema>["move"]>;

export const SEQUENCE: Kind = { case: "sequence", value: {} };
export const MARKER_BOARD: Kind = { case: "markerBoard", value: {} };
export const against = (opponent: Opponent): Kind => ({ case: "match", value: { opponent } });
export const limitedTo = (seconds: number): Kind => ({
  case: "match",
  value: { opponent: Opponent.FRIEND, moveTimeLimit: { seconds: BigInt(seconds) } },
});

/** Each ship at the start of a row of its own. */
export const FLEET = [
  { name: "Carrier", cells: ["A1", "A2", "A3", "A4", "A5"] },
  { name: "Battleship", cells: ["B1", "B2", "B3", "B4"] },
  { name: "Cruiser", cells: ["C1", "C2", "C3"] },
  { name: "Submarine", cells: ["D1", "D2", "D3"] },
  { name: "Destroyer", cells: ["E1", "E2"] },
];

export const CELLS = Array.from(
  { length: 100 },
  (_, i) => `${"ABCDEFGHIJ".charAt(i / 10)}${(i % 10) + 1}`,
);

export const toggle = (square: number): Move => ({ case: "toggle", value: { square } });
export const cycle = (cell: string): Move => ({ case: "cycle", value: { cell } });
export const fire = (cell: string): Move => ({ case: "fire", value: { cell } });
export const place = (ships = FLEET): Move => ({ case: "placeFleet", value: { ships } });
export const RESET: Move = { case: "reset", value: {} };
export const RESIGN: Move = { case: "resign", value: {} };

export function sequenceOf({ state }: Game) {
  if (state.case !== "sequence") throw new Error("Not a sequence");
  return state.value;
}

export function boardOf({ state }: Game) {
  if (state.case !== "markerBoard") throw new Error("Not a marker board");
  return state.value;
}

export function matchOf({ state }: Game) {
  if (state.case !== "match") throw new Error("Not a match");
  return state.value;
}

const gameOf = async (call: Promise<{ game?: Game | undefined }>) => (await call).game!;

function gamesOf(responses: AsyncIterable<{ game?: Game | undefined }>): Feed<Game> {
  return Feed.from(
    (async function* () {
      for await (const { game } of responses) yield game!;
    })(),
  );
}

function untilStopped(stop = new AbortController()) {
  onTestFinished(() => {
    stop.abort();
  });
  return { signal: stop.signal };
}

/** One owner's calls to one replica. */
export class Player {
  readonly owner: string;
  readonly client: GameClient;

  constructor(replica: Program, owner = newUser(), guest?: string, login?: string) {
    this.owner = owner;
    this.client = gameClient(replica, mintToken(owner, { claims: { guest, login } }));
  }

  create = (kind: Kind, requestId = "") => gameOf(this.client.createGame({ kind, requestId }));
  get = (gameId: string) => gameOf(this.client.getGame({ gameId }));
  join = (gameId: string) => gameOf(this.client.joinGame({ gameId }));
  rematch = (gameId: string) => gameOf(this.client.rematchGame({ gameId }));
  delete = (gameId: string) => gameOf(this.client.deleteGame({ gameId }));
  adopt = async () => (await this.client.adoptGames({})).adoptedCount;
  gameIds = async () => (await this.client.listGames({})).games.map(({ id }) => id);

  play(gameId: string, move: Move, options: { requestId?: string; expectedVersion?: number } = {}) {
    return gameOf(this.client.playMove({ gameId, move, ...options }));
  }

  /** Like the other streams, it lasts until the test ends, or `stop` aborts. */
  watch(gameId: string, stop?: AbortController): Feed<Game> {
    return gamesOf(this.client.watchGame({ gameId }, untilStopped(stop)));
  }

  findOpponent(stop?: AbortController): Feed<Game> {
    return gamesOf(this.client.findOpponent({}, untilStopped(stop)));
  }

  watchAll() {
    return Feed.from(this.client.watchGames({}, untilStopped()));
  }
}

/** A match in which both have placed FLEET, and `first` is to fire. Returns its id. */
export async function beginMatch(
  first: Player,
  second: Player,
  kind = against(Opponent.FRIEND),
): Promise<string> {
  const { id } = await first.create(kind);
  await second.join(id);
  await first.play(id, place());
  await second.play(id, place());
  return id;
}
