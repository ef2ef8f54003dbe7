import type { Page } from "@playwright/test";
import { Opponent } from "../../../clients/web/src/gen/gridworks/game/v1/battleship_pb.js";
import { gameClient } from "../../support/grpc.ts";
import type { Stack } from "../../support/stack.ts";
import { mintToken, newUser } from "../../support/tokens.ts";
import { newLogin, signIn, tokenOf } from "../fixtures.ts";

/** Signs a new user in on the page, and returns a gRPC client that acts as that user. */
export async function signInWithScript(page: Page, stack: Stack, path: string, login = newLogin()) {
  await signIn(page, login, path);
  return gameClient(stack.game, await tokenOf(page));
}

type Client = ReturnType<typeof gameClient>;
type Move = Parameters<Client["playMove"]>[0]["move"];

export const play = (client: Client, gameId: string, move: Move) =>
  client.playMove({ gameId, move });

/** A match between two people, with both fleets placed and `first` to fire. Returns its id. */
export async function scriptMatch(first: Client, second: Client): Promise<string> {
  const { game } = await first.createGame({
    kind: { case: "match", value: { opponent: Opponent.FRIEND } },
  });
  await second.joinGame({ gameId: game!.id });
  for (const client of [first, second])
    await play(client, game!.id, { case: "placeFleet", value: {} });
  return game!.id;
}

/** A client for a new user who has no browser. */
export const scriptedUser = (stack: Stack) => gameClient(stack.game, mintToken(newUser()));
