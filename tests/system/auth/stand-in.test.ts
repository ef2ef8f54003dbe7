import { createHash, randomBytes } from "node:crypto";

import { afterAll, describe, expect, test } from "vitest";

import { Stack } from "../../support/stack.ts";
import { Visitor } from "../../support/visitor.ts";

const stack = await Stack.start({ programs: ["dev-github"] });
afterAll(() => stack.close());
const github = stack.devGithub.url;

const APP = { client_id: "gridworks-stand-in", redirect_uri: `${stack.url}/auth/callback` };
const VERIFIER = randomBytes(32).toString("base64url");
type Fields = Record<string, string>;

const authorization = (changes: Fields = {}, base = github) =>
  new URL(
    `${base}/login/oauth/authorize?${new URLSearchParams({
      ...APP,
      state: "a b&c",
      code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
      code_challenge_method: "S256",
      ...changes,
    })}`,
  );

const submit = (url: URL, name: string) =>
  fetch(url, { method: "POST", body: new URLSearchParams({ name }), redirect: "manual" });

async function newCode(name = "ada", base = github) {
  const callback = await new Visitor(stack.url).authorize(authorization({}, base), name);
  expect(callback.searchParams.get("state")).toBe("a b&c");
  return callback.searchParams.get("code")!;
}

const exchange = (fields: Fields, accept = "application/json", base = github) =>
  fetch(`${base}/login/oauth/access_token`, {
    method: "POST",
    headers: { accept },
    body: new URLSearchParams({
      ...APP,
      client_secret: "gridworks-stand-in-secret",
      code_verifier: VERIFIER,
      ...fields,
    }),
  });

async function newToken(name = "ada", base = github): Promise<string> {
  const reply = await exchange({ code: await newCode(name, base) }, "application/json", base);
  return (await reply.json()).access_token;
}

const user = (token: string, agent = "test", base = github) =>
  fetch(`${base}/api/v3/user`, {
    headers: { authorization: `Bearer ${token}`, "user-agent": agent },
  });

test("the stand-in takes a long state, and refuses a huge one", async () => {
  expect((await submit(authorization({ state: "a".repeat(3000) }), "ada")).status).toBe(302);
  expect((await submit(authorization({ state: "a".repeat(5000) }), "ada")).status).toBe(414);
});

describe("the stand-in's token endpoint", () => {
  test("answers in form encoding unless asked for JSON", async () => {
    const reply = await exchange({ code: await newCode() }, "*/*");
    expect(reply.headers.get("content-type")).toContain("application/x-www-form-urlencoded");
    const token = new URLSearchParams(await reply.text()).get("access_token")!;
    expect(await (await user(token)).json()).toMatchObject({ login: "ada" });
  });

  test.for<[Fields, string]>([
    [{ code: "made-up" }, "bad_verification_code"],
    [{ code_verifier: "x".repeat(43) }, "bad_verification_code"],
    [{ code_verifier: "" }, "bad_verification_code"],
    [{ client_secret: "wrong" }, "incorrect_client_credentials"],
    [{ client_id: "wrong" }, "incorrect_client_credentials"],
    [{ redirect_uri: `${stack.url}/other` }, "redirect_uri_mismatch"],
  ])("answers %j with status 200 and %s", async ([fields, error]) => {
    const reply = await exchange({ code: await newCode(), ...fields });
    expect(reply.status).toBe(200);
    const body = await reply.json();
    expect([body.error, body.access_token]).toEqual([error, undefined]);
  });

  test("takes a code once", async () => {
    const code = await newCode();
    expect(await (await exchange({ code })).json()).toHaveProperty("access_token");
    expect(await (await exchange({ code })).json()).toHaveProperty("error");
  });
});

describe("the stand-in's API", () => {
  test("needs a known token and a User-Agent", async () => {
    expect((await user("made-up")).status).toBe(401);
    expect((await user(await newToken(), "")).status).toBe(403);
  });

  test("gives a name one id, however it is typed and on whichever port", async () => {
    const idOf = async (name: string, base = github) =>
      (await (await user(await newToken(name, base), "test", base)).json()).id;
    const id = await idOf("ada");
    expect(Number.isSafeInteger(id)).toBe(true);
    expect(await idOf(" Ada ", (await stack.add("dev-github")).url)).toBe(id);
    expect(await idOf("grace")).not.toBe(id);
  });
});

describe("the stand-in's page", () => {
  test.for<Fields>([
    { client_id: "wrong" },
    { code_challenge_method: "plain" },
    { redirect_uri: "https://elsewhere.example/auth/callback" },
    { redirect_uri: "http://127.0.0.1.elsewhere.example/auth/callback" },
    { redirect_uri: "http://127.0.0.1@elsewhere.example/auth/callback" },
  ])("gives no code, and leads nowhere else, for %j", async (changes) => {
    const reply = await submit(authorization(changes), "ada");
    const target = new URL(reply.headers.get("location") ?? stack.url);
    expect([target.origin, target.searchParams.get("code")]).toEqual([stack.url, null]);
  });

  test("asks again for an empty name", async () => {
    const reply = await submit(authorization(), "  ");
    expect(reply.headers.get("location")).toBeNull();
    expect(await reply.text()).toContain('name="name"');
  });

  test("keeps what it is sent as text", async () => {
    const markup = '"><script>alert(1)</script>';
    const reply = await submit(authorization({ state: markup }), markup.repeat(20));
    expect(await reply.text()).not.toContain("<script>alert");
  });
});

test("the stand-in refuses to run under a public URL that is not loopback", async () => {
  const { code, stderr } = await stack.devGithub.runToEnd({ PUBLIC_URL: "https://gridworks.test" });
  expect(code).toBe(2);
  expect(stderr).toMatch(/GRIDWORKS_PUBLIC_URL.*loopback/);
});
