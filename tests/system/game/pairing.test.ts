import { afterAll, expect, test } from "vitest";

import { Seat } from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import { statusOf } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { newGuest, newUser } from "../../support/tokens.ts";
import { until } from "../../support/waiting.ts";
import { matchOf, Player } from "./player.ts";

const stack = await Stack.start({ programs: ["game"], replicas: { game: 2 } });
afterAll(() => stack.close());

const other = stack.replica("game", 1);

const seekers = (count: number) =>
  until(`${count} to be waiting`, async () => {
    return (await stack.postgres.query("SELECT FROM game.seekers")).length === count;
  });

test("100 people who ask at once on two replicas make 50 matches", async () => {
  const people = Array.from(
    { length: 100 },
    (_, i) => new Player(stack.replica("game", i % 2), i % 3 ? newGuest() : newUser()),
  );
  const calls = people.map((person) => person.findOpponent());
  for (const call of calls) expect(statusOf(await call.ended()).code).toBe("OK");

  const games = calls.flatMap(({ items }) => items);
  const seats = Map.groupBy(games, ({ id }) => id)
    .values()
    .map((views) => views.map((game) => matchOf(game).yourSeat).toSorted());
  expect([...seats]).toEqual(Array(50).fill([Seat.FIRST, Seat.SECOND]));
  expect(await stack.postgres.query("SELECT FROM game.games")).toHaveLength(50);
  expect(await people[7]!.gameIds()).toEqual([games[7]!.id]);
  expect(matchOf(games[0]!)).toMatchObject({ moveTimeLimit: { seconds: 60n }, moveDeadline: {} });
  await seekers(0);
});

test("nobody is paired with themselves, in another tab or from before a sign-in", async () => {
  const [guest, user] = [newGuest(), newUser()];
  const stop = new AbortController();
  const longest = new Player(stack.game, user, guest, "ada").findOpponent();
  await seekers(1);
  const selves = [stack.game, other].flatMap((replica) => [
    new Player(replica, user, guest).findOpponent(stop),
    new Player(replica, guest).findOpponent(stop),
  ]);
  await seekers(5);
  await until("both replicas to have seen them all", async () => {
    const sql =
      "SELECT FROM game.seekers HAVING min(open_time) > max(arrive_time) + interval '0.5 s'";
    return (await stack.postgres.query(sql)).length;
  });
  expect([longest, ...selves].flatMap(({ items }) => items)).toEqual([]);
  stop.abort();
  await seekers(1);

  const game = await new Player(other, newUser(), undefined, "grace").findOpponent().next();
  expect((await longest.next()).id).toBe(game.id);
  const { first, second } = matchOf(game);
  expect([first?.playerName, second?.playerName]).toEqual(["ada", "grace"]);
  await seekers(0);
});

test("a crowd of one person's calls, and a guest for whom there is no room, are refused", async () => {
  const stop = new AbortController();
  const eager = new Player(stack.game);
  for (let tab = 0; tab < 8; tab++) eager.findOpponent(stop);
  await seekers(8);
  expect(statusOf(await eager.findOpponent().ended()).code).toBe("ResourceExhausted");

  await stack.postgres.query("UPDATE game.totals SET guest_seats = guest_seats + 100000");
  const refusal = statusOf(await new Player(other, newGuest()).findOpponent().ended());
  expect(refusal.message).toContain("shared limit");
  stop.abort();
  await seekers(0);
});

test("nobody is paired with a caller whose replica has been killed", async () => {
  const lost = new Player(other);
  lost.findOpponent();
  await until("its replica to vouch for it", async () => {
    const sql = "SELECT FROM game.seekers WHERE open_time > arrive_time";
    return (await stack.postgres.query(sql)).length;
  });
  await other.kill();
  const next = new Player(stack.game).findOpponent();
  await seekers(2);
  const last = new Player(stack.game).findOpponent();
  expect((await next.next()).id).toBe((await last.next()).id);
  expect(await new Player(stack.game, lost.owner).gameIds()).toEqual([]);
});
