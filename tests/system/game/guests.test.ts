import { afterAll, afterEach, describe, expect, test } from "vitest";

import {
  Match_Phase,
  Opponent,
  Seat,
} from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import { failure, statusOf } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { newGuest, newUser } from "../../support/tokens.ts";
import { against, beginMatch, fire, matchOf, Player, SEQUENCE, toggle } from "./player.ts";

const stack = await Stack.start({ programs: ["game"] });
afterAll(() => stack.close());

afterEach(async () => {
  const [totals] = await stack.postgres.query<{ drift: string }>(
    "SELECT guest_seats - (SELECT count(*) FROM game.players WHERE is_guest) AS drift FROM game.totals",
  );
  expect(totals!.drift).toBe("0");
});

/** One browser, before and after it signs in. */
function oneBrowser() {
  const guest = new Player(stack.game, newGuest());
  return { guest, user: new Player(stack.game, newUser(), guest.owner) };
}

describe("adoption", () => {
  test("moves the guest's games once, with the moves that they remember", async () => {
    const { guest, user } = oneBrowser();
    const { id } = await guest.create(SEQUENCE);
    const played = await guest.play(id, toggle(1), { requestId: "click" });
    const feed = guest.watch(id);
    await feed.next();

    const counts = await Promise.all([user.adopt(), user.adopt()]);
    expect(counts.toSorted()).toEqual([0, 1]);
    expect(await user.play(id, toggle(1), { requestId: "click" })).toEqual(played);
    expect(await guest.gameIds()).toEqual([]);
    expect(statusOf(await feed.ended()).code).toBe("NotFound");
  });

  test("needs a user's token that names the guest", async () => {
    const { guest, user } = oneBrowser();
    const { id } = await guest.create(SEQUENCE);
    expect(await guest.adopt()).toBe(0);
    expect(await new Player(stack.game, user.owner).adopt()).toBe(0);
    expect(await guest.gameIds()).toEqual([id]);
  });

  test("keeps both games of one request id, the one just played first", async () => {
    const { guest, user } = oneBrowser();
    const guests = await guest.create(SEQUENCE, "my-sequence");
    const users = await user.create(SEQUENCE, "my-sequence");
    await guest.play(guests.id, toggle(1));
    expect(await user.adopt()).toBe(1);
    expect(await user.gameIds()).toEqual([guests.id, users.id]);
    expect((await user.create(SEQUENCE, "my-sequence")).id).toBe(users.id);
  });

  test("carries a seat over without disturbing the other player", async () => {
    const { guest, user } = oneBrowser();
    const friend = new Player(stack.game, newGuest());
    const id = await beginMatch(guest, friend);
    const before = await friend.get(id);
    // Only the name follows the new owner.
    matchOf(before).first!.playerName = matchOf(
      await user.create(against(Opponent.FRIEND)),
    ).first!.playerName;
    const feed = user.watch(id);
    expect(matchOf(await feed.next()).yourSeat).toBe(Seat.UNSPECIFIED);

    await user.adopt();
    expect(matchOf(await feed.next()).yourSeat).toBe(Seat.FIRST);
    expect(await friend.get(id)).toEqual(before);
    expect((await failure(guest.play(id, fire("A1")))).code).toBe("PermissionDenied");
    expect(matchOf(await user.play(id, fire("A1"))).turn).toBe(Seat.SECOND);
  });

  test("reopens the user's own invitation, which the guest had taken", async () => {
    const { guest, user } = oneBrowser();
    const id = await beginMatch(user, guest);
    await guest.create(SEQUENCE);
    expect(await user.adopt()).toBe(1);
    expect(await guest.gameIds()).toEqual([]);
    expect(matchOf(await user.get(id))).toMatchObject({
      phase: Match_Phase.PLACING,
      first: { placed: true },
      second: { seated: false, placed: false, left: false },
    });
    const friend = new Player(stack.game);
    expect(matchOf(await friend.join(id)).yourSeat).toBe(Seat.SECOND);
  });

  test("ends any other match between the two, and never gives one owner both seats", async () => {
    const { guest, user } = oneBrowser();
    const [guests, begun] = [await beginMatch(guest, user), await beginMatch(user, guest)];
    await user.play(begun, fire("A1"));
    expect(await user.adopt()).toBe(0);
    expect(await guest.gameIds()).toEqual([]);
    expect([matchOf(await user.get(guests)), matchOf(await user.get(begun))]).toMatchObject([
      {
        yourSeat: Seat.SECOND,
        winner: Seat.SECOND,
        first: { left: true },
        second: { left: false },
      },
      { yourSeat: Seat.FIRST, winner: Seat.FIRST, first: { left: false }, second: { left: true } },
    ]);
  });
});

test("expiry takes only guests' seats, in games idle for 30 days", async () => {
  const { guest, user } = oneBrowser();
  const otherGuest = new Player(stack.game, newGuest());
  const recent = (await guest.create(SEQUENCE)).id;
  const users = (await user.create(SEQUENCE)).id;
  const mixed = await beginMatch(guest, user);
  const betweenGuests = await beginMatch(guest, otherGuest);
  // More than one batch of the sweep.
  for (let count = 0; count < 60; count++) await guest.create(SEQUENCE);
  await stack.postgres.query(
    `UPDATE game.games SET create_time = now() - interval '1 year',
       update_time = now() - interval '1 hour' * CASE id WHEN $1 THEN 719 ELSE 721 END`,
    [recent],
  );

  await stack.game.restart();
  await stack.databaseReady();
  await expect.poll(guest.gameIds).toEqual([recent]);
  expect(await user.gameIds()).toEqual([mixed, users]);
  expect(matchOf(await user.get(mixed))).toMatchObject({
    phase: Match_Phase.OVER,
    winner: Seat.SECOND,
  });
  expect((await failure(otherGuest.get(betweenGuests))).code).toBe("NotFound");
});
