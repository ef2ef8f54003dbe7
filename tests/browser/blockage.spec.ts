import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { TcpProxy } from "../support/proxy.ts";
import { expect, expectAccessible, expectFitsPhone, OUTAGE_NOISE, test } from "./fixtures.ts";
import { streamStatus } from "./generatorPage.ts";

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
