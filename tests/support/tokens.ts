import { createHmac, randomBytes, randomInt } from "node:crypto";

/** The keys that every stack has unless a test sets others. */
export const TOKEN_KEY = "token-key-that-only-the-tests-use-0001";
export const RECEIPT_KEY = "receipt-key-that-only-the-tests-use-01";
export const SEAL_KEY = "seal-key-that-only-the-tests-use-00001";

export interface TokenOptions {
  key?: string;
  lifeSeconds?: number;
  /** Added to the claims. `undefined` leaves one out. */
  claims?: Record<string, unknown>;
  header?: Record<string, unknown>;
}

export const newUser = () => `user:github.test:${String(randomInt(1, 2 ** 40))}`;
export const newGuest = () => `guest:${randomBytes(16).toString("hex")}`;

/** A JWT as the gateway mints them. No library does this, since tests need malformed ones too. */
export function mintToken(subject = newUser(), options: TokenOptions = {}): string {
  const { key = TOKEN_KEY, lifeSeconds = 3600, claims, header } = options;
  const exp = Math.ceil(Date.now() / 1000) + lifeSeconds;
  const signed = [
    { alg: "HS256", typ: "JWT", ...header },
    { sub: subject, aud: "gridworks", exp, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const hash = header?.alg === "HS512" ? "sha512" : "sha256";
  return `${signed}.${createHmac(hash, key).update(signed).digest("base64url")}`;
}

export function claimsOf(token: string): {
  sub: string;
  aud: string;
  exp: number;
  guest?: string;
  login?: string;
} {
  const payload = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return JSON.parse(payload) as ReturnType<typeof claimsOf>;
}
