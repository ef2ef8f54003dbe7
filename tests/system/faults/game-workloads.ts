import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

import type { MessageInitShape } from "@bufbuild/protobuf";
import { expect } from "vitest";

import {
  type MarkerBoard,
  type Match,
  Match_Phase,
  Opponent,
} from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import type {
  CreateGameRequestSchema,
  Game,
  PlayMoveRequestSchema,
} from "../../../clients/web/src/gen/gridworks/game/v1/game_pb.js";
import { gameClient } from "../../support/grpc.ts";
import type { PatientClient } from "./patient-client.ts";
import { Workload } from "./workload.ts";

type Kind = MessageInitShape<typeof CreateGameRequestSchema>["kind"];
type Move = MessageInitShape<typeof PlayMoveRequestSchema>["move"];

const cellName = (index: number) => `${"ABCDEFGHIJ"[Math.floor(index / 10)]}${(index % 10) + 1}`;

/** Plays one game after another, and watches the latest. */
abstract class GameWorkload extends Workload {
  protected readonly owner = this.newClient();
  /** The last answer about the latest game, to whichever player. */
  protected game: Game | undefined;
  readonly #ids: string[] = [];
  #watched: Game | undefined;
  #watch = new AbortController();

  protected async create(kind: Kind): Promise<void> {
    const request = { kind, requestId: randomUUID() };
    this.game = (await this.owner.call((socket) => gameClient(socket).createGame(request))).game;
    this.#ids.push(this.game!.id);
    this.#watch.abort();
    this.#watch = new AbortController();
    this.#watched = undefined;
    this.inBackground(() => this.#follow(this.game!.id, this.#watch.signal));
  }

  /** Plays a move, which must count exactly once however often it is sent. */
  protected async play(player: PatientClient, move: Move): Promise<void> {
    const { id: gameId, version } = this.game!;
    const request = { gameId, move, requestId: randomUUID() };
    this.game = (await player.call((socket) => gameClient(socket).playMove(request))).game;
    expect(this.game?.version).toBe(version + 1);
  }

  protected async audit(): Promise<void> {
    const request = { pageSize: 1000 };
    const { games } = await this.owner.call((socket) => gameClient(socket).listGames(request));
    expect(games.map((game) => game.id).toReversed()).toEqual(this.#ids);
    expect(games[0]?.version).toBe(this.game?.version);
    this.auditState(games[0]!);
    await this.waitFor("its watcher", () => isDeepStrictEqual(this.#watched, games[0]));
  }

  protected override hasHeardAllSoFar(): () => boolean {
    const { id, version } = this.game!;
    return () => this.game!.id !== id || (this.#watched?.version ?? 0) >= version;
  }

  protected abstract auditState(game: Game): void;

  async #follow(gameId: string, signal: AbortSignal): Promise<void> {
    await this.owner
      .call(async (socket) => {
        if (signal.aborted) return;
        for await (const { game } of gameClient(socket).watchGame({ gameId }, { signal })) {
          if (signal.aborted) return;
          expect(game?.version).toBeGreaterThanOrEqual(this.#watched?.version ?? 1);
          this.#watched = game;
        }
        throw new Error("WatchGame ended with OK");
      })
      .catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
  }
}

/** Cycles the cells of a marker board, where a move lost or doubled leaves the wrong peg. */
export class MarkerWorkload extends GameWorkload {
  readonly #cycles: number[] = Array(100).fill(0);

  protected async step(): Promise<void> {
    if (!this.game) await this.create({ case: "markerBoard", value: {} });
    const index = (this.steps * 37) % 100;
    await this.play(this.owner, { case: "cycle", value: { cell: cellName(index) } });
    this.#cycles[index]!++;
  }

  protected auditState(game: Game): void {
    const pegs = this.#cycles.map((count) => ".RW"[count % 3]).join("");
    expect((game.state.value as MarkerBoard).rows.join("")).toBe(pegs);
  }
}

/** Plays whole matches, in turn against a friend and against the computer. */
export class MatchWorkload extends GameWorkload {
  readonly #friend = this.newClient();
  #matches = 0;
  #shots = 0;

  protected async step(): Promise<void> {
    if (!this.game || this.#match.phase === Match_Phase.OVER) await this.#begin();
    const cell = cellName((this.#shots++ * 37) % 100);
    await this.play(this.owner, { case: "fire", value: { cell } });
    if (this.#match.opponent === Opponent.FRIEND && this.#match.phase === Match_Phase.PLAYING) {
      await this.play(this.#friend, { case: "fire", value: { cell } });
    }
    this.auditState(this.game!);
  }

  protected auditState(game: Game): void {
    const { first, second, phase } = game.state.value as Match;
    const cells = Array.from({ length: this.#shots }, (_, shot) => cellName((shot * 37) % 100));
    expect(second?.shots.map((shot) => shot.cell)).toEqual(cells);
    if (phase === Match_Phase.PLAYING) expect(first?.shots).toHaveLength(this.#shots);
  }

  get #match(): Match {
    return this.game!.state.value as Match;
  }

  async #begin(): Promise<void> {
    const opponent = this.#matches++ % 2 === 0 ? Opponent.FRIEND : Opponent.COMPUTER_NORMAL;
    await this.create({ case: "match", value: { opponent } });
    this.#shots = 0;
    await this.play(this.owner, { case: "placeFleet", value: {} });
    if (opponent !== Opponent.FRIEND) return;
    const request = { gameId: this.game!.id };
    this.game = (await this.#friend.call((socket) => gameClient(socket).joinGame(request))).game;
    await this.play(this.#friend, { case: "placeFleet", value: {} });
  }
}
