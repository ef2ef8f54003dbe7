import { once } from "node:events";
import http from "node:http";
import net from "node:net";

import { afterAll, expect, test } from "vitest";

import { newAuthority } from "../../support/certificates.ts";
import type { Settings } from "../../support/program.ts";
import { Stack } from "../../support/stack.ts";
import { Visitor } from "../../support/visitor.ts";
import { ScriptedGithub } from "./scripted-github.ts";

const PASSWORD = "proxy-password";
const authority = await newAuthority();
const certificate = await authority.issue("DNS:localhost");
const stack = await Stack.start({ programs: [], database: true });
afterAll(() => stack.close());

/** Signs in at a gateway with `settings`, given the URL of a proxy that wants a password. */
async function signIn(settings: (proxy: string) => Settings, tls = true) {
  await using github = await ScriptedGithub.start(tls ? certificate : undefined);
  const githubSettings = github.settings("localhost");
  const { host, port } = new URL(githubSettings.GITHUB_URL!);
  let tunnels = 0;
  await using proxy = http.createServer((_request, response) => response.writeHead(502).end());
  proxy.on("connect", ({ url, headers }, client) => {
    client.on("error", () => client.destroy());
    if (url !== host || headers["proxy-authorization"] !== `Basic ${btoa(`ada:${PASSWORD}`)}`) {
      return void client.end("HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n");
    }
    tunnels++;
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    const server = net.connect(Number(port), "127.0.0.1").on("error", () => client.destroy());
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  const gateway = await stack.add("gateway", {
    ...githubSettings,
    SSL_CERT_FILE: authority.ca,
    ...settings(`http://ada:${PASSWORD}@127.0.0.1:${(proxy.address() as net.AddressInfo).port}`),
  });
  await stack.databaseReady();
  const page = await github.signIn(new Visitor(stack.url, gateway.url));
  await gateway.stop();
  expect(gateway.output).not.toContain(PASSWORD);
  const failure = gateway.logs.find(({ error }) => error === "github_unreachable");
  return { error: page.searchParams.get("error"), tunnels, cause: failure?.cause };
}

test.for(["HTTPS_PROXY", "https_proxy"])("both calls to GitHub go through %s", async (name) => {
  const outcome = await signIn((proxy) => ({ [name]: proxy, NO_PROXY: "other.test" }));
  expect(outcome).toEqual({ error: null, tunnels: 2 });
});

test.for(["other.test, localhost", "*"])("NO_PROXY=%s goes round the proxy", async (NO_PROXY) => {
  const outcome = await signIn((HTTPS_PROXY) => ({ HTTPS_PROXY, NO_PROXY }));
  expect(outcome).toEqual({ error: null, tunnels: 0 });
});

test("plain http, as to the stand-in, takes no proxy", async () => {
  const all = (proxy: string) => ({ HTTPS_PROXY: proxy, http_proxy: proxy, ALL_PROXY: proxy });
  expect(await signIn(all, false)).toEqual({ error: null, tunnels: 0 });
});

test("the certificate is checked through a proxy too", async () => {
  expect(await signIn((HTTPS_PROXY) => ({ HTTPS_PROXY, SSL_CERT_FILE: undefined }))).toEqual({
    error: "github_unreachable",
    tunnels: 1,
    cause: expect.stringContaining("certificate"),
  });
});

test.for([
  ["a refused password", "ada:", "eve:", /407/],
  ["a malformed URL", "ada:", "ada:a/", /proxy syntax/],
  ["an unknown scheme", "http:", "htp:", /proxy scheme/],
] as const)("the log names %s, and shows no password", async ([, right, wrong, cause]) => {
  expect(await signIn((proxy) => ({ HTTPS_PROXY: proxy.replace(right, wrong) }))).toEqual({
    error: "github_unreachable",
    tunnels: 0,
    cause: expect.stringMatching(cause),
  });
});
