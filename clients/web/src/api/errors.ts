import { Code, ConnectError } from "@connectrpc/connect";

/** These say nothing about the request: it may or may not have taken effect. */
const INDEFINITE = [Code.Unavailable, Code.DeadlineExceeded, Code.Aborted, Code.Canceled];

export function hasCode(error: unknown, ...codes: Code[]): boolean {
  return error instanceof ConnectError && codes.includes(error.code);
}

export function isIndefinite(error: unknown): boolean {
  return hasCode(error, ...INDEFINITE);
}

/** The server's own sentence, without Connect's "[code]" prefix. */
export function messageOf(error: unknown): string {
  return ConnectError.from(error).rawMessage || "Something went wrong. Please try again.";
}

/** What an indefinite failure leaves the page waiting for. The code alone does not tell. */
export function waitingFor(error: unknown): "the database" | "the server" {
  return /database/i.test(messageOf(error)) ? "the database" : "the server";
}
