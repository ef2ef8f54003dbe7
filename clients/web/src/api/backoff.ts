const FIRST_DELAY_MS = 250;
/** The cap decides how long a page can lag behind a server that has come back. */
const MAX_DELAY_MS = 4000;

/**
 * How long to wait after the failure that follows `earlierFailures` others in a row. The jitter
 * spreads out the browsers that lost one server at the same moment.
 */
export function backoffMs(earlierFailures: number): number {
  const ceiling = Math.min(FIRST_DELAY_MS * 2 ** earlierFailures, MAX_DELAY_MS);
  return ceiling * (0.5 + Math.random() / 2);
}
