import { afterAll, expect, onTestFinished, test } from "vitest";

import { Opponent } from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import { failure } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { newGuest, newUser } from "../../support/tokens.ts";
import { against, beginMatch, Player, RESIGN, SEQUENCE, toggle } from "./player.ts";

const stack = await Stack.start({ programs: ["game"] });
afterAll(() => stack.close());

const exhausted = (cause: string) => ({
  code: "ResourceExhausted",
  message: expect.stringContaining(cause),
});

/** How many of five simultaneous creations succeed. */
async function rush(newPlayer: () => Player) {
  const calls = Array.from({ length: 5 }, () => newPlayer().create(SEQUENCE));
  return (await Promise.allSettled(calls)).filter(({ status }) => status === "fulfilled").length;
}

test("an owner has at most 1,000 games, however they come", async () => {
  const guest = new Player(stack.game, newGuest());
  const user = new Player(stack.game, newUser(), guest.owner);
  const friend = new Player(stack.game);
  const finished = await beginMatch(user, friend);
  await user.play(finished, RESIGN);
  const first = await user.create(SEQUENCE, "first");
  await stack.postgres.query(
    `WITH copies AS (
       INSERT INTO game.games (kind, state)
       SELECT kind, state FROM game.games, generate_series(1, 996) WHERE id = $1 RETURNING id)
     INSERT INTO game.players (game_id, seat, owner) SELECT id, 1, $2 FROM copies`,
    [first.id, user.owner],
  );
  expect(await rush(() => user)).toBe(2);

  const invitation = await friend.create(against(Opponent.FRIEND));
  const guests = await guest.create(SEQUENCE);
  for (const call of [
    () => user.create(SEQUENCE),
    () => user.join(invitation.id),
    () => friend.rematch(finished),
    () => user.adopt(),
  ]) {
    expect(await failure(call())).toEqual(exhausted("at most 1000 games"));
  }
  expect(await friend.get(invitation.id)).toEqual(invitation);
  expect(await guest.gameIds()).toEqual([guests.id]);
  expect(await user.create(SEQUENCE, "first")).toEqual(first);

  await user.delete(first.id);
  expect(await user.adopt()).toBe(1);
});

test("guests have at most 100,000 games in all, which leaves users free", async () => {
  const setTotal = (sql: string) =>
    stack.postgres.query(`UPDATE game.totals SET guest_seats = ${sql}`);
  onTestFinished(async () => {
    await setTotal("(SELECT count(*) FROM game.players WHERE is_guest)");
  });
  const guest = new Player(stack.game, newGuest());
  const { id } = await guest.create(SEQUENCE);
  await setTotal("99998");

  expect(await rush(() => new Player(stack.game, newGuest()))).toBe(2);
  expect(await failure(guest.create(SEQUENCE))).toEqual(exhausted("sign in"));
  expect(await rush(() => new Player(stack.game))).toBe(5);
  expect((await guest.play(id, toggle(1))).version).toBe(2);
  await guest.delete(id);
  expect(await rush(() => guest)).toBe(1);
});

test("a sequence holds 1,000 selections, and a game its last 1,000 request ids", async () => {
  const player = new Player(stack.game);
  const { id } = await player.create(SEQUENCE);
  const click = (number: number) => player.play(id, toggle(1), { requestId: `click ${number}` });
  for (let number = 1; number <= 2000; number++) await click(number);

  expect((await click(1001)).version).toBe(2001);
  // This one is forgotten, so it counts as a new selection.
  expect(await failure(click(1000))).toEqual(exhausted("limit of 1000 selections"));
}, 300_000);

test("a request id has at most 128 characters", async () => {
  const player = new Player(stack.game);
  const { id } = await player.create(SEQUENCE, "é".repeat(128));
  expect(await failure(player.play(id, toggle(1), { requestId: "x".repeat(129) }))).toEqual({
    code: "InvalidArgument",
    message: expect.stringContaining("request_id"),
  });
});
