import type { Page } from "@playwright/test";
import { gameClient } from "../../support/grpc.ts";
import type { Stack } from "../../support/stack.ts";
import { newLogin, signIn, tokenOf } from "../fixtures.ts";

/** Signs a new user in on the page, and returns a gRPC client that acts as that user. */
export async function signInWithScript(page: Page, stack: Stack, path: string, login = newLogin()) {
  await signIn(page, login, path);
  return gameClient(stack.game, await tokenOf(page));
}
