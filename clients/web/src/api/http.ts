import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  BadRequestSchema,
  ErrorInfoSchema,
  RetryInfoSchema,
} from "../gen/google/rpc/error_details_pb.js";
import { noteServerDate } from "./serverClock";
import { newTraceparent, tracedError } from "./trace";

const TIMEOUT_MS = 15_000;

function codeOf(status: number): Code {
  if (status === 401) return Code.Unauthenticated;
  if (status === 404) return Code.NotFound;
  if (status === 400) return Code.InvalidArgument;
  if (status === 429) return Code.ResourceExhausted;
  return status >= 502 && status <= 504 ? Code.Unavailable : Code.Unknown;
}

/** Calls one of the gateway's JSON routes. Fails with a ConnectError, just as an RPC does. */
export async function callGateway<T>(
  method: "GET" | "POST" | "DELETE",
  path: string,
  request?: object,
): Promise<T> {
  const traceparent = newTraceparent();
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(path, {
      method,
      headers: { traceparent, ...(request && { "content-type": "application/json" }) },
      body: request && JSON.stringify(request),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.headers.get("cache-control") === "no-store") {
      noteServerDate(response.headers.get("date"));
    }
    // A proxy's error page is not JSON, and neither is an empty answer.
    if (response.headers.get("content-type")?.includes("json")) body = await response.json();
  } catch {
    throw new ConnectError("The server could not be reached.", Code.Unavailable);
  }
  if (response.ok) return body as T;
  const { error } = (body ?? {}) as { error?: string };
  const reason = response.headers.get("gridworks-reason") ?? undefined;
  const field = response.headers.get("gridworks-field") ?? undefined;
  const seconds = Number(response.headers.get("retry-after"));
  throw tracedError(
    error ?? `The server answered with status ${response.status}.`,
    codeOf(response.status),
    traceparent,
    [
      { desc: ErrorInfoSchema, value: { reason } },
      { desc: BadRequestSchema, value: { fieldViolations: field ? [{ field }] : [] } },
      { desc: RetryInfoSchema, value: { retryDelay: durationFromMs(seconds * 1000 || 0) } },
    ],
  );
}
