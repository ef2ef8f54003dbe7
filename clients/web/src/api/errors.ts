import { Code, ConnectError } from "@connectrpc/connect";

/** These say nothing about the request: it may or may not have taken effect. */
const INDEFINITE = [Code.Unavailable, Code.DeadlineExceeded, Code.Aborted, Code.Canceled];

export function hasCode(error: unknown, ...codes: Code[]): boolean {
  return error instanceof ConnectError && codes.includes(error.code);
}

export function isIndefinite(error: unknown): boolean {
  return hasCode(error, ...INDEFINITE);
}

/** A gRPC message may lack the capital and the full stop that a page needs. */
function asSentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

/** The server's own words, without Connect's "[code]" prefix. */
export function messageOf(error: unknown): string {
  return asSentence(ConnectError.from(error).rawMessage || "Something went wrong");
}

/** What an indefinite failure leaves the page waiting for. The code alone does not tell. */
export function outageTitle(error: unknown): string {
  const message = messageOf(error);
  if (/\bis busy\b/.test(message)) return "The site is busy";
  return `Waiting for ${/database/i.test(message) ? "the database" : "the server"}`;
}
