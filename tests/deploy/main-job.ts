import { expect } from "vitest";

import { BridgeSocket } from "../support/bridge.ts";
import { gameClient, gridClient, paymentsClient } from "../support/grpc.ts";
import { Visitor } from "../support/visitor.ts";

/**
 * What any deployment must let a person do, through every program and the database: load the page,
 * sign in as `name`, save a payment with a fresh grid, and start a game. Returns the payment's id.
 */
export async function doMainJob(url: string, name: string): Promise<string> {
  const visitor = new Visitor(url);
  const page = await (await visitor.fetch("/")).text();
  const script = /<script[^>]* src="([^"]+)"/.exec(page)?.[1];
  expect(script).toBeDefined();
  expect((await visitor.fetch(script!)).headers.get("content-type")).toContain("javascript");

  await visitor.signIn(name);
  using socket = await visitor.socket();
  const { grid } = await gridClient(socket).generateGrid({});
  const { payment } = await paymentsClient(socket).createPayment({ name, amount: "12.50", grid });
  expect(payment?.grid?.rows).toEqual(grid?.rows);
  const { game } = await gameClient(socket).createGame({ kind: { case: "sequence", value: {} } });
  expect(game?.id).toBeTruthy();
  return payment!.id;
}

export async function listPaymentIds(url: string, token: string): Promise<string[]> {
  using socket = await BridgeSocket.open(url, { token });
  return (await paymentsClient(socket).listPayments({})).payments.map(({ id }) => id);
}
