import { afterAll, describe, expect, test } from "vitest";

import { BridgeSocket } from "../../support/bridge.ts";
import { failure, gameClient, paymentsClient, statusOf } from "../../support/grpc.ts";
import { newPayer, watchPayments } from "../../support/payments.ts";
import { Stack } from "../../support/stack.ts";
import { claimsOf, mintToken, newGuest, newUser, SEAL_KEY } from "../../support/tokens.ts";
import { Feed } from "../../support/waiting.ts";

const stack = await Stack.start({ programs: ["grid", "game", "payments", "gateway"] });
afterAll(() => stack.close());

const user = newUser();
const unsigned = (token: string) => token.replace(/[^.]*$/, "");
const [header, , signature] = mintToken(user).split(".");

const BAD_TOKENS = {
  expired: mintToken(user, { lifeSeconds: -120 }),
  "without an expiry": mintToken(user, { claims: { exp: undefined } }),
  "whose expiry is text": mintToken(user, { claims: { exp: "99999999999" } }),
  "with alg none": unsigned(mintToken(user, { header: { alg: "none" } })),
  "with its signature cut off": unsigned(mintToken(user)),
  "signed with another key": mintToken(user, { key: "k".repeat(40) }),
  "signed with the seal key": mintToken(user, { key: SEAL_KEY }),
  "under another algorithm": mintToken(user, { header: { alg: "HS512" } }),
  "whose algorithm is a number": mintToken(user, { header: { alg: 5 } }),
  "with another's claims": [header, mintToken(newUser()).split(".")[1], signature].join("."),
  "for another audience": mintToken(user, { claims: { aud: "other" } }),
  "for no audience": mintToken(user, { claims: { aud: undefined } }),
  "with no subject": mintToken(user, { claims: { sub: undefined } }),
  "whose subject is no owner": mintToken("admin"),
  "that is no JWT": "a.b.c",
};

describe.concurrent("a token", () => {
  test.for(Object.entries(BAD_TOKENS))("%s is refused everywhere", async ([, token]) => {
    const refused = { code: "Unauthenticated", message: expect.stringMatching(/token/i) };
    expect(await failure(paymentsClient(stack.payments, token).listPayments({}))).toEqual(refused);
    expect(await failure(gameClient(stack.game, token).listGames({}))).toEqual(refused);
    await expect(BridgeSocket.open(stack.url, { token })).rejects.toThrow("401");
  });

  test.for([
    ["nobody", undefined],
    ["a guest", mintToken(newGuest())],
  ] as const)("for %s opens no method of payments", async ([, token]) => {
    const { grid, pay } = await newPayer(stack);
    const paymentId = (await pay()).id;
    using socket = await BridgeSocket.open(stack.url, { token });
    for (const client of [paymentsClient(stack.payments, token), paymentsClient(socket)]) {
      const statuses = await Promise.all([
        failure(client.createPayment({ name: "Rent", amount: "1", grid })),
        failure(client.listPayments({})),
        failure(client.getPayment({ paymentId })),
        failure(client.updatePayment({ paymentId, name: "Mine" })),
        failure(client.deletePayment({ paymentId })),
        failure(client.undeletePayment({ paymentId })),
        Feed.from(client.watchPayments({})).ended().then(statusOf),
      ]);
      expect(statuses.map(({ code }) => code)).toEqual(Array(7).fill("Unauthenticated"));
    }
  });

  test("on the upgrade makes a script known", async () => {
    const { token, pay } = await newPayer(stack);
    const payment = await pay();
    using socket = await BridgeSocket.open(stack.url, { token, encoding: "json" });
    expect((await paymentsClient(socket).listPayments({})).payments).toEqual([payment]);
  });

  test("ends its streams when it expires, and the bridge does not renew it", async () => {
    const token = mintToken(newUser(), { lifeSeconds: 10 });
    using socket = await BridgeSocket.open(stack.url, { token });
    using direct = await watchPayments(paymentsClient(stack.payments, token));
    using bridged = await watchPayments(paymentsClient(socket));
    expect(statusOf(await direct.ended()).code).toBe("Unauthenticated");
    expect(Date.now()).toBeGreaterThan(claimsOf(token).exp * 1000 - 100);
    expect(statusOf(await bridged.ended()).code).toBe("Unauthenticated");
    expect((await failure(paymentsClient(socket).listPayments({}))).code).toBe("Unauthenticated");
  });
});
