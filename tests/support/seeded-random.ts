import { createHash } from "node:crypto";

/** A stand-in for `Math.random` that a seed replays. */
export function seededRandom(seed: number): () => number {
  let count = 0;
  return () => createHash("sha256").update(`${seed}/${count++}`).digest().readUInt32BE() / 2 ** 32;
}
