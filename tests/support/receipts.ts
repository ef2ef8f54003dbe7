import type { JSONWebKeySet } from "jose";

export const keySetUrl = (site: string) => new URL("/.well-known/jwks.json", site);

/** The keys that a site publishes. Throws unless it answers with them. */
export async function keySetOf(site: string): Promise<JSONWebKeySet> {
  const response = await fetch(keySetUrl(site));
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  return response.json();
}
