import { inspect } from "node:util";

import { afterAll, describe, expect, test } from "vitest";

import {
  Match_Ending,
  Match_Phase,
  Opponent,
  Seat,
  Shot_Result,
} from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import { failure } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { newGuest } from "../../support/tokens.ts";
import {
  against,
  beginMatch,
  CELLS,
  fire,
  FLEET,
  matchOf,
  type Move,
  place,
  Player,
  RESIGN,
  SEQUENCE,
} from "./player.ts";

const stack = await Stack.start({ programs: ["game"], replicas: { game: 2 } });
afterAll(() => stack.close());

const threePeople = () => ({
  ada: new Player(stack.game),
  bob: new Player(stack.replica("game", 1), newGuest()),
  eve: new Player(stack.replica("game", 1)),
});

describe("between friends", () => {
  test("a whole match survives kill -9, and shows the fleets only at its end", async () => {
    const { ada, bob, eve } = threePeople();
    const id = await beginMatch(ada, bob);
    const [bobSees, eveSees] = [bob.watch(id), eve.watch(id)];
    await Promise.all([bobSees.next(), eveSees.next()]);

    for (const [turn, cell] of FLEET.flatMap(({ cells }) => cells).entries()) {
      if (turn > 0) await bob.play(id, fire(CELLS[100 - turn]!));
      if (turn === 8) {
        await stack.game.kill();
        await stack.game.start();
        await stack.databaseReady();
        expect(matchOf((await ada.client.listGames({})).games[0]!).second!.ships).toHaveLength(1);
      }
      await ada.play(id, fire(cell));
    }

    for (const feed of [bobSees, eveSees]) {
      const end = matchOf(await feed.next((game) => matchOf(game).phase === Match_Phase.OVER));
      expect(end).toMatchObject({ winner: Seat.FIRST, ending: Match_Ending.FLEET_SUNK });
      expect(end.first!.ships).toMatchObject(FLEET);
      expect(end.second!.shots.at(-1)).toMatchObject({ result: Shot_Result.SUNK, ship: FLEET[4] });
      const earlier = feed.items.slice(0, -1);
      expect(earlier.flatMap((game) => matchOf(game).first!.ships)).toEqual([]);
      expect(inspect(feed.items, { depth: null })).not.toMatch(/user:|guest:/);
    }
    expect(
      eveSees.items.flatMap((game) => matchOf(game).second!.ships).every((ship) => ship.sunk),
    ).toBe(true);
  });

  test("looking takes no seat, and of many who join at once one gets it", async () => {
    const { ada, bob } = threePeople();
    const { id } = await ada.create(against(Opponent.FRIEND));
    expect(matchOf(await bob.get(id))).toMatchObject({
      joinable: true,
      yourSeat: Seat.UNSPECIFIED,
    });
    expect(await ada.join(id)).toMatchObject({ version: 1 });

    const visitors = [0, 1, 0, 1, 0, 1].map(
      (n) => new Player(stack.replica("game", n), newGuest()),
    );
    const feeds = visitors.map((visitor) => visitor.watch(id));
    const joins = await Promise.allSettled(visitors.map((visitor) => visitor.join(id)));
    const seated = joins.map(({ status }) => status === "fulfilled");
    expect(seated.filter(Boolean)).toHaveLength(1);
    for (const [index, feed] of feeds.entries()) {
      expect(matchOf(await feed.next(({ version }) => version === 2))).toMatchObject({
        joinable: false,
        yourSeat: seated[index] ? Seat.SECOND : Seat.UNSPECIFIED,
      });
    }
    expect((await visitors[seated.indexOf(true)]!.join(id)).version).toBe(2);
    expect((await failure(bob.join(id))).message).toContain("both seats");
  });

  test("a wrong shot is refused, and the match unchanged", async () => {
    const { ada, bob, eve } = threePeople();
    const { id } = await ada.create(against(Opponent.FRIEND));
    const expectRefusal = async (player: Player, move: Move, code: string, cause: string) => {
      const before = await ada.get(id);
      expect(await failure(player.play(id, move))).toEqual({
        code,
        message: expect.stringContaining(cause),
      });
      expect(await ada.get(id)).toEqual(before);
    };
    await bob.join(id);
    await ada.play(id, place());
    await expectRefusal(ada, fire("A1"), "FailedPrecondition", "has not placed a fleet");
    await bob.play(id, place([]));
    await expectRefusal(bob, fire("A1"), "FailedPrecondition", "not your turn");
    await expectRefusal(eve, fire("A1"), "PermissionDenied", "watching");
    await expectRefusal(eve, RESIGN, "PermissionDenied", "watching");
    await expectRefusal(ada, fire("K1"), "InvalidArgument", "off the board");
    // Each seat has request ids of its own.
    await ada.play(id, fire("A1"), { requestId: "1" });
    await bob.play(id, fire("A1"), { requestId: "1" });
    await expectRefusal(ada, fire("a1"), "FailedPrecondition", "already fired at A1");
    await bob.play(id, RESIGN);
    await expectRefusal(ada, fire("A2"), "FailedPrecondition", "is over");
  });

  test("one player's deletion resigns, and leaves the match to the other", async () => {
    const { ada, bob, eve } = threePeople();
    const id = await beginMatch(ada, bob);
    const feed = bob.watch(id);
    expect((await failure(eve.delete(id))).code).toBe("NotFound");
    expect(matchOf(await ada.delete(id)).second!.ships).toEqual([]);

    const end = await feed.next((game) => matchOf(game).phase === Match_Phase.OVER);
    expect(matchOf(end)).toMatchObject({ winner: Seat.SECOND, ending: Match_Ending.RESIGNED });
    expect([await ada.gameIds(), await bob.gameIds()]).toEqual([[], [id]]);
    expect((await failure(bob.rematch(id))).message).toContain("has left");
    await bob.delete(id);
    expect((await failure(eve.get(id))).code).toBe("NotFound");
  });

  test("both get the same rematch, whose seats nobody else can take", async () => {
    const { ada, bob, eve } = threePeople();
    const id = await beginMatch(ada, bob);
    expect((await failure(ada.rematch(id))).message).toContain("not over");
    await ada.play(id, RESIGN);
    expect((await failure(eve.rematch(id))).code).toBe("PermissionDenied");

    const [one, other] = await Promise.all([ada.rematch(id), bob.rematch(id)]);
    expect(other.id).toBe(one.id);
    expect([matchOf(one).yourSeat, matchOf(other).yourSeat].toSorted()).toEqual([
      Seat.FIRST,
      Seat.SECOND,
    ]);
    expect(matchOf(await eve.get(id)).rematchGameId).toBe(one.id);
    expect(await bob.gameIds()).toEqual([one.id, id]);
    expect((await failure(eve.join(one.id))).code).toBe("FailedPrecondition");
  });

  test("who deletes a rematch gets a live one, and cannot fill the other's list so", async () => {
    const { ada, bob } = threePeople();
    const id = await beginMatch(ada, bob);
    await ada.play(id, RESIGN);
    const takenUp = await ada.rematch(id);
    await bob.play(takenUp.id, place());
    let rematch = takenUp;
    for (let round = 0; round < 3; round++) {
      await ada.delete(rematch.id);
      rematch = await ada.rematch(id);
      expect(matchOf(rematch)).toMatchObject({ phase: Match_Phase.PLACING, yourSeat: Seat.FIRST });
    }
    expect((await bob.rematch(id)).id).toBe(rematch.id);
    expect(await bob.gameIds()).toEqual([rematch.id, takenUp.id, id]);
  });
});

describe("against the computer", () => {
  test.for([Opponent.COMPUTER_EASY, Opponent.COMPUTER_NORMAL, Opponent.COMPUTER_HARD])(
    "level %i answers within each move, to the end of a match played by hints",
    async (level) => {
      const player = new Player(stack.game);
      const { id } = await player.create(against(level));
      let game = await player.play(id, place([]));
      for (let shots = 0; matchOf(game).phase === Match_Phase.PLAYING; shots++) {
        const { turn, first, second } = matchOf(game);
        expect([turn, first!.shots.length, game.version]).toEqual([Seat.FIRST, shots, shots + 2]);
        expect(second!.ships.filter(({ sunk }) => !sunk)).toEqual([]);

        const { probabilities, version } = await player.client.getHint({ gameId: id });
        expect(version).toBe(game.version);
        expect(
          second!.shots.filter(({ cell }) => probabilities[CELLS.indexOf(cell)] !== 0),
        ).toEqual([]);
        game = await player.play(
          id,
          fire(CELLS[probabilities.indexOf(Math.max(...probabilities))]!),
        );
      }
      expect(matchOf(game).ending).toBe(Match_Ending.FLEET_SUNK);
      expect(matchOf(game).second!.ships).toHaveLength(5);
      expect(matchOf(await player.rematch(id))).toMatchObject({
        opponent: level,
        phase: Match_Phase.PLACING,
      });
    },
  );

  test("a rematch that was deleted is made again", async () => {
    const player = new Player(stack.game);
    const { id } = await player.create(against(Opponent.COMPUTER_EASY));
    await player.play(id, RESIGN);
    const deleted = await player.delete((await player.rematch(id)).id);
    expect((await player.rematch(id)).id).not.toBe(deleted.id);
  });

  test("is the only game with hints, and only once it has begun", async () => {
    const { ada, bob } = threePeople();
    const refusal = async (gameId: string) =>
      (await failure(ada.client.getHint({ gameId }))).message;
    expect(await refusal(await beginMatch(ada, bob))).toContain("against the computer");
    expect(await refusal((await ada.create(SEQUENCE)).id)).toContain("must name a match");
    expect(await refusal((await ada.create(against(Opponent.COMPUTER_HARD))).id)).toContain(
      "place your fleet",
    );
  });
});
