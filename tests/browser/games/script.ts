import { randomUUID } from "node:crypto";
import type { Page } from "@playwright/test";
import { gameClient } from "../../support/grpc.ts";
import type { Stack } from "../../support/stack.ts";
import { signIn } from "../fixtures.ts";

/** Signs a new user in on the page, and returns a gRPC client that acts as that user. */
export async function signInWithScript(page: Page, stack: Stack, path: string) {
  await signIn(page, `script-${randomUUID().slice(0, 8)}`, path);
  const { token } = await (await page.request.post("/auth/token")).json();
  return gameClient(stack.game, token);
}
