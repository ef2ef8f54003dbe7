import { afterAll, expect, onTestFinished, test } from "vitest";

import { bearer, GAME, GRID, postApi, refusal } from "../../support/api.ts";
import { BridgeSocket } from "../../support/bridge.ts";
import { gameClient, gridClient } from "../../support/grpc.ts";
import { Stack } from "../../support/stack.ts";
import { mintToken, newGuest } from "../../support/tokens.ts";
import { Visitor } from "../../support/visitor.ts";
import { until } from "../../support/waiting.ts";

const stack = await Stack.start({
  programs: ["grid", "game", "gateway", "dev-github"],
  settings: { TRUSTED_PROXIES: "127.0.0.0/8" },
});
afterAll(() => stack.close());

const from = (address: string) => ({ "x-forwarded-for": address });

function visitorAt(address: string) {
  const visitor = new Visitor(stack.url);
  Object.assign(visitor.headers, from(address));
  return visitor;
}

/** Repeats `act`, 20 at a time, until it is refused. Returns how often it was not. */
async function untilRefused(act: (count: number) => Promise<boolean>): Promise<number> {
  let count = 0;
  for (let tried = 0; count === tried; tried += 20) {
    if (tried > 20_000) throw new Error("Nothing was refused");
    const outcomes = await Promise.all(Array.from({ length: 20 }, (_, i) => act(tried + i)));
    count += outcomes.filter(Boolean).length;
  }
  return count;
}

function openUntilRefused(open: () => Promise<BridgeSocket>, sockets: BridgeSocket[] = []) {
  onTestFinished(() => sockets.forEach((socket) => socket.close()));
  return untilRefused(() =>
    open().then(
      (socket) => sockets.push(socket) > 0,
      (error: Error) => !error.message.includes("429") && Promise.reject(error),
    ),
  );
}

const isAdmitted = async (reply: Promise<Response>) => {
  await (await reply).arrayBuffer();
  return (await reply).status !== 429;
};

// It is counted and then refused by the service, so that a flood stores nothing.
const newGame = (headers: object, token: string, body = "{}") =>
  postApi(stack.url, `${GAME}/CreateGame`, { ...headers, ...bearer(token) }, body);

test("fresh guests at one address run out of new games, and nobody else does", async () => {
  // Neither a forged hop nor another address of the same /64 is a way round.
  const flood = (count: number) =>
    from(`198.51.100.${count % 250}, 2001:db8:1:1::${count.toString(16)}`);
  const made = await untilRefused((count) =>
    isAdmitted(newGame(flood(count), mintToken(newGuest()))),
  );
  expect(made).toBeGreaterThanOrEqual(1000);
  expect(made).toBeLessThan(1010);

  using socket = await BridgeSocket.open(stack.url, {
    token: mintToken(newGuest()),
    headers: flood(1),
  });
  const refused = await until("a refusal over the bridge", async () => {
    const details = await refusal(gameClient(socket).createGame({}));
    return details.reason === "RATE_LIMITED" && details;
  });
  expect(refused.retrySeconds).toBeGreaterThan(0);
  expect((await gameClient(socket).listGames({})).games).toEqual([]);

  const sequence = '{"sequence":{}}';
  expect((await newGame(flood(1), mintToken(), sequence)).status).toBe(200);
  expect((await newGame(from("2001:db8:1:2::1"), mintToken(newGuest()), sequence)).status).toBe(
    200,
  );
  expect(await stack.gateway.metrics()).toMatch(/rate_limited_total\{limit="new games"\} [1-9]/);
});

test("one owner runs out of new games from any address, and is told when to come back", async () => {
  const token = mintToken();
  const made = await untilRefused((count) =>
    isAdmitted(newGame(from(`203.0.113.${count % 250}`), token)),
  );
  expect(made).toBeGreaterThanOrEqual(200);
  expect(made).toBeLessThan(220);
  const reply = await until("a refusal", async () => {
    const next = await newGame({}, token);
    return next.status === 429 && next;
  });
  expect(Number(reply.headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await reply.json()).toMatchObject({
    code: "resource_exhausted",
    message: expect.stringMatching(/too many new games from you; try again in \d+ s/),
  });
});

test("strangers at one address get 1,000 sockets, which leaves its users and others theirs", async () => {
  const [address, sockets] = ["192.0.2.1", [] as BridgeSocket[]];
  const open = () => BridgeSocket.open(stack.url, { headers: from(address) });
  expect(await openUntilRefused(open, sockets)).toBe(1000);
  expect((await postApi(stack.url, `${GRID}/GenerateGrid`, from(address))).status).toBe(429);
  expect(await (await visitorAt(address).fetch("/config.json")).json()).toMatchObject({
    tooManySockets: true,
  });

  // To claim a sign-in wins a place only until it has been looked up.
  const headers = { ...from(address), cookie: "gridworks_session=made-up" };
  expect((await (await BridgeSocket.open(stack.url, { headers })).closed).code).toBe(1013);

  const user = visitorAt(address);
  await user.signIn("ada");
  for (const visitor of [user, visitorAt("192.0.2.2")]) {
    using socket = await visitor.socket();
    expect((await gridClient(socket).generateGrid({})).grid?.rows).toHaveLength(10);
  }
  sockets.pop()!.close();
  sockets.push(await until("a free place", open));
});

test("one owner gets 200 sockets, also where no address counts", async () => {
  const token = mintToken();
  expect(await openUntilRefused(() => BridgeSocket.open(stack.url, { token }))).toBe(200);
});

test("sign-in attempts run out for a browser and for an address, unless the proxy is unannounced", async () => {
  const browser = visitorAt("192.0.2.3");
  await browser.me();
  const own = await untilRefused(() => isAdmitted(browser.fetch("/auth/login")));
  expect(own).toBeGreaterThanOrEqual(120);
  expect(own).toBeLessThan(140);

  const attempt = (url: string) =>
    fetch(`${url}/auth/login`, { headers: from("192.0.2.4"), redirect: "manual" });
  const shared = await untilRefused(() => isAdmitted(attempt(stack.url)));
  expect(shared).toBeGreaterThanOrEqual(600);
  await visitorAt("192.0.2.5").signIn("polite");

  const unannounced = await stack.add("gateway", { TRUSTED_PROXIES: "" });
  for (let count = 0; count < shared + 100; count++) {
    expect(await isAdmitted(attempt(unannounced.url))).toBe(true);
  }
});
