// The signature is checked by @noble/curves, because a page on plain http has no WebCrypto, which
// jose would use.

import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { TimestampSchema, timestampFromMs, type Timestamp } from "@bufbuild/protobuf/wkt";
import { ed25519 } from "@noble/curves/ed25519.js";
import { base64url, decodeJwt, decodeProtectedHeader, type JWK } from "jose";
import { PaymentSchema, type Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { findReceipt, SIGNATURE_LENGTH } from "./link";

/** A receipt whose signature holds. */
export interface Receipt {
  /** The JWS. */
  text: string;
  keyId: string;
  payment: Payment;
  issueTime: Timestamp;
  /** Only if the payment had been corrected by then. */
  correctTime?: Timestamp;
}

export type Flaw = "unreadable" | "cut" | "algorithm" | "foreign" | "altered";

/** What a flawed receipt says is left out, so that no page can show it. */
export type Verdict = { receipt: Receipt; flaw?: never } | { flaw: Flaw; receipt?: never };

interface Claims {
  payment: JsonValue;
  iat: number;
  correctTime?: string;
}

function headerOf(text: string) {
  try {
    return decodeProtectedHeader(text);
  } catch {
    return undefined;
  }
}

function isSignedBy({ x = "" }: JWK, message: string, signature: string): boolean {
  if (signature.length !== SIGNATURE_LENGTH) return false;
  const bytes = base64url.decode(signature);
  // The last character has bits to spare, and a change to those is a change too.
  if (base64url.encode(bytes) !== signature) return false;
  const signed = new TextEncoder().encode(message);
  return ed25519.verify(bytes, signed, base64url.decode(x), { zip215: false });
}

function read(text: string, keyId: string): Receipt {
  const { payment, iat, correctTime } = decodeJwt<Claims>(text);
  return {
    text,
    keyId,
    payment: fromJson(PaymentSchema, payment, { ignoreUnknownFields: true }),
    issueTime: timestampFromMs(iat * 1000),
    correctTime: correctTime ? fromJson(TimestampSchema, correctTime) : undefined,
  };
}

/** Judges the receipt in `pasted`. It rejects only if it needs the keys, and cannot get them. */
export async function checkReceipt(
  pasted: string,
  getKeys: () => Promise<JWK[]>,
): Promise<Verdict> {
  const text = findReceipt(pasted);
  if (!text) return { flaw: "unreadable" };
  const [head, payload, signature] = text.split(".");
  if (signature === undefined) return { flaw: "cut" };
  const header = headerOf(text);
  if (!header) return { flaw: "unreadable" };
  if (header.alg !== "EdDSA") return { flaw: "algorithm" };
  if (signature.length < SIGNATURE_LENGTH) return { flaw: "cut" };
  const key = (await getKeys()).find(({ kid }) => kid === header.kid);
  if (!key?.kid) return { flaw: "foreign" };
  if (!isSignedBy(key, `${head}.${payload}`, signature)) return { flaw: "altered" };
  return { receipt: read(text, key.kid) };
}
