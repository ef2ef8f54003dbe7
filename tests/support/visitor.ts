import { CookieJar } from "tough-cookie";

import { BridgeSocket, type Encoding } from "./bridge.ts";

export interface Me {
  user: { login: string; name: string; githubId: string } | null;
}

/** An HTTP client that keeps cookies and sends `Origin` as one browser would. */
export class Visitor {
  readonly jar = new CookieJar();
  readonly origin: string;
  /** The replica that gets requests for `origin`. Change it to play a load balancer. */
  via: string;
  /** Sent with every request, as a proxy in front would add them. */
  readonly headers: Record<string, string> = {};

  constructor(origin: string, via = origin) {
    this.origin = origin;
    this.via = via;
  }

  /** One request. Redirects are not followed. */
  async fetch(target: string | URL, init: RequestInit = {}): Promise<Response> {
    const url = new URL(target, this.origin);
    const headers = new Headers([...Object.entries(this.headers), ...new Headers(init.headers)]);
    const cookies = this.jar.getCookieStringSync(url.href);
    if (cookies && !headers.has("cookie")) headers.set("cookie", cookies);
    if (init.method === "POST" && !headers.has("origin")) headers.set("origin", url.origin);
    const routed = url.origin === this.origin ? this.via + url.pathname + url.search : url;
    const response = await fetch(routed, { ...init, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) this.jar.setCookieSync(cookie, url.href);
    return response;
  }

  async post(target: string, headers: Record<string, string> = {}): Promise<Response> {
    return this.fetch(target, { method: "POST", headers });
  }

  /** Where a request that must be redirected leads. */
  async redirect(target: string | URL, init?: RequestInit): Promise<URL> {
    const response = await this.fetch(target, init);
    const location = response.headers.get("location");
    const body = await response.text();
    if (location === null) {
      throw new Error(`${target} answered ${response.status}: ${body}`);
    }
    return new URL(location, new URL(target, this.origin));
  }

  /** The first step of a sign-in. Returns GitHub's authorization URL. */
  async beginSignIn(returnTo = "/payments"): Promise<URL> {
    return this.redirect(`/auth/login?return_to=${encodeURIComponent(returnTo)}`);
  }

  /** The second step: fills in the stand-in's form. Returns the callback URL. */
  async authorize(authorization: URL, name: string, organizations = ""): Promise<URL> {
    const body = new URLSearchParams({ name, organizations });
    return this.redirect(authorization, { method: "POST", body });
  }

  /** Signs in through the stand-in. Returns the page on which the browser lands. */
  async signIn(name: string, returnTo?: string): Promise<URL> {
    const page = await this.redirect(await this.authorize(await this.beginSignIn(returnTo), name));
    if (page.searchParams.has("error")) throw new Error(`The sign-in ended at ${page.href}`);
    return page;
  }

  /** Who is signed in. It also gets a guest cookie, as any page does. */
  async me(): Promise<Me["user"]> {
    return (await json<Me>(await this.fetch("/auth/me"))).user;
  }

  /** The signed-in user's bearer token. */
  async token(): Promise<string> {
    return (await json<{ token: string }>(await this.post("/auth/token"))).token;
  }

  /** Makes an API key for the signed-in user. */
  async key(fields: object = {}): Promise<{ id: string; key: string }> {
    const body = JSON.stringify({ name: "Script", ...fields });
    return json(await this.fetch("/auth/keys", { method: "POST", body }));
  }

  async delete(target: string): Promise<Response> {
    return this.fetch(target, { method: "DELETE" });
  }

  cookie(name: string): string | undefined {
    return this.jar.getCookiesSync(this.origin).find((cookie) => cookie.key === name)?.value;
  }

  /** Opens the bridge with this browser's cookies. */
  async socket(encoding: Encoding = "binary"): Promise<BridgeSocket> {
    const cookie = this.jar.getCookieStringSync(`${this.origin}/ws`);
    return BridgeSocket.open(this.via, {
      encoding,
      headers: { ...this.headers, origin: this.origin, cookie },
    });
  }
}

/** A new browser, signed in through the stand-in. */
export async function signedIn(url: string, name: string): Promise<Visitor> {
  const visitor = new Visitor(url);
  await visitor.signIn(name);
  return visitor;
}

async function json<T>(response: Response): Promise<T> {
  if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
  return (await response.json()) as T;
}
