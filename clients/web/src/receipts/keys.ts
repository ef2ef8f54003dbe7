import type { JSONWebKeySet, JWK } from "jose";
import { callGateway } from "../api/http";

export const KEYS_PATH = "/.well-known/jwks.json";

/** Rejects unless there is a key: to have none says nothing about a receipt. */
export async function publishedKeys(): Promise<JWK[]> {
  const set = await callGateway<Partial<JSONWebKeySet> | undefined>("GET", KEYS_PATH);
  if (!set?.keys?.length) throw new Error("This site publishes no keys.");
  return set.keys;
}
