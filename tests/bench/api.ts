import http from "node:http";
import { text } from "node:stream/consumers";

import { bearer, GAME, PAYMENTS } from "../support/api.ts";
import { BridgeSocket } from "../support/bridge.ts";
import { gameClient } from "../support/grpc.ts";
import { newPayer } from "../support/payments.ts";
import { Stack } from "../support/stack.ts";
import { mintToken, newGuest } from "../support/tokens.ts";
import { cpuSeconds } from "../support/usage.ts";
import { signedIn } from "../support/visitor.ts";
import { compare, figure, type Row } from "./table.ts";
import { closedLoop, medianMs, type Outcome, timed } from "./timing.ts";

const agent = new http.Agent({ keepAlive: true });

/** With Node's plainest client, since `fetch` would cost more than the server does. */
function post(url: string, method: string, headers: object, body: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = {
      agent,
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
    };
    http
      .request(`${url}/api/${method}`, options, (response) => {
        void text(response).then(response.statusCode === 200 ? resolve : reject);
      })
      .on("error", reject)
      .end(body);
  });
}

export async function api(): Promise<Row[]> {
  await using stack = await Stack.start();
  const visitor = await signedIn(stack.url, "ada");
  const { key } = await visitor.key();
  const message = { paymentId: (await (await newPayer(stack, await visitor.token())).pay()).id };
  const method = `${PAYMENTS}/GetPayment`;
  using socket = await BridgeSocket.open(stack.url, { token: key, encoding: "json" });

  const overHttp = async () =>
    JSON.parse(await post(stack.url, method, bearer(key), JSON.stringify(message)));
  const overSocket = async () => {
    socket.send({ id: 1, method, message });
    if ((await socket.frames.next(({ status }) => status)).status?.code !== 0)
      throw new Error("Refused");
  };
  const roads = [overHttp, overSocket].map((call) => ({ call, outcomes: [] as Outcome[], cpu: 0 }));
  // In turns, and slowly enough that the socket's own rate limit never holds a call back.
  for (let turn = 0; turn < 10; turn++) {
    for (const road of roads) {
      const before = cpuSeconds(stack.gateway.pid);
      road.outcomes.push(...(await closedLoop([road.call], 3000, 10)));
      road.cpu += cpuSeconds(stack.gateway.pid) - before;
    }
  }
  if (roads.some(({ outcomes }) => outcomes.some(({ ok }) => !ok)))
    throw new Error("A call failed");
  const [ours, bridge] = roads.map(({ outcomes, cpu }) => ({
    ms: medianMs(outcomes),
    us: (cpu * 1e6) / outcomes.length,
  }));
  const target = { atMost: 1.3 };
  return [
    compare("GetPayment over /api/, median", "ms", ours!.ms, ["the bridge", bridge!.ms], target),
    compare("The gateway's CPU for it", "µs", ours!.us, ["the bridge", bridge!.us], target),
  ];
}

export async function flood(): Promise<Row[]> {
  await using stack = await Stack.start({
    programs: ["game", "gateway"],
    settings: { TRUSTED_PROXIES: "127.0.0.1" },
  });
  const from = (address: string) => ({ "x-forwarded-for": address });
  using socket = await BridgeSocket.open(stack.url, {
    token: mintToken(newGuest()),
    headers: from("192.0.2.2"),
  });
  const polite = gameClient(socket);
  const create = async () =>
    (await polite.createGame({ kind: { case: "markerBoard", value: {} } })).game!;
  const gameId = (await create()).id;
  const move = () => polite.playMove({ gameId, move: { case: "cycle", value: { cell: "A1" } } });
  const quiet = await closedLoop([move], 4000, 50);

  const asFreshGuest = () =>
    post(
      stack.url,
      `${GAME}/CreateGame`,
      { ...from("192.0.2.1"), ...bearer(mintToken(newGuest())) },
      '{"sequence":{}}',
    );
  const [beside, flooded] = await Promise.all([
    closedLoop([move], 15_000, 50),
    closedLoop(Array(32).fill(asFreshGuest), 15_000),
  ]);
  const served =
    [...beside, await timed(create)].filter(({ ok }) => ok).length / (beside.length + 1);
  const refused = flooded.filter(({ ok }) => !ok);
  return [
    {
      measure: "Games made by a flood of guests from one address",
      gridworks: figure(flooded.length - refused.length),
      against: `asked for: ${figure(flooded.length)}`,
    },
    { measure: "Median time to its refusals", gridworks: `${figure(medianMs(refused))} ms` },
    {
      measure: "A polite guest beside it: success",
      gridworks: `${figure(served * 100)}%`,
      target: "100%",
      met: served === 1,
    },
    compare("That guest's move, median", "ms", medianMs(beside), ["alone", medianMs(quiet)]),
  ];
}
