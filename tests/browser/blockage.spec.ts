import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { refusal } from "../support/api.ts";
import { BridgeSocket } from "../support/bridge.ts";
import { gameClient } from "../support/grpc.ts";
import { TcpProxy } from "../support/proxy.ts";
import { signedIn } from "../support/visitor.ts";
import { until } from "../support/waiting.ts";
import {
  expect,
  expectAccessible,
  expectFitsPhone,
  newLogin,
  OUTAGE_NOISE,
  test,
} from "./fixtures.ts";
import { laterGrid, streamStatus } from "./generatorPage.ts";

test.beforeEach(({ allowConsoleErrors }) => allowConsoleErrors(OUTAGE_NOISE));

test("at another origin, the page leads to the public URL", async ({ page, stack }) => {
  await using elsewhere = await TcpProxy.start(stack.gateway.port);
  await page.goto(`${elsewhere.url}/?a=1`);
  const notice = page.getByRole("alert");
  await expect(notice).toContainText(`set GRIDWORKS_PUBLIC_URL to ${elsewhere.url}`);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await notice.getByRole("link", { name: stack.url }).click();
  await expect(page).toHaveURL(`${stack.url}/?a=1`);
  await expect(streamStatus(page)).toHaveText("Live");
});

test("a proxy that drops Upgrade is named until it is mended", async ({ page, stack }) => {
  const proxy = http.createServer((request, response) => {
    const headers = { ...request.headers, connection: "close" };
    delete headers.upgrade;
    http.get(gateway.url + request.url, { headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = proxy.address() as AddressInfo;
  const gateway = await stack.add("gateway", { PUBLIC_URL: `http://127.0.0.1:${port}` });

  await page.goto(`http://127.0.0.1:${port}`);
  await expect(page.getByRole("alert")).toContainText(/proxy.*Upgrade/);

  proxy.close().closeAllConnections();
  await using _mended = await TcpProxy.start(gateway.port, port);
  await expect(streamStatus(page)).toHaveText("Live");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an outage is not blamed on a proxy", async ({ page, stack }) => {
  const gateway = await stack.add("gateway", { PUBLIC_URL: undefined });
  await page.goto(gateway.url);
  await expect(streamStatus(page)).toHaveText("Live");
  await gateway.stop();
  for (let dial = 0; dial < 4; dial++) await page.waitForEvent("websocket");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a visitor past the limits is told so, and the page carries on once there is room", async ({
  page,
  stack,
}) => {
  const visitor = await signedIn(stack.url, newLogin());
  const cookies = visitor.jar.getCookiesSync(stack.url);
  await page
    .context()
    .addCookies(cookies.map(({ key: name, value }) => ({ name, value, url: stack.url })));
  const token = await visitor.token();
  const sockets = await Promise.all(
    Array.from({ length: 200 }, () => BridgeSocket.open(stack.url, { token })),
  );
  await page.goto("/");
  await expect(page.getByText("Too many connections are open")).toBeVisible();
  for (const socket of sockets.splice(1)) socket.close();
  await laterGrid(page);
  await expect(page.getByText("Too many connections are open")).toHaveCount(0);

  // The service refuses each of these, but the gateway has counted it.
  const games = gameClient(sockets[0]);
  await until("new games to run out", async () => {
    const calls = Array.from({ length: 50 }, () => refusal(games.createGame({})));
    return (await Promise.all(calls)).some(({ retrySeconds }) => retrySeconds > 7);
  });
  await page.getByRole("link", { name: "Sequence" }).click();
  await expect(page.getByText("Too many requests")).toBeVisible();
  await expect(page.getByRole("button", { name: "Reset" })).toBeVisible();
  sockets[0].close();
});
