import { ConnectError, type Transport } from "@connectrpc/connect";
import { type ConnectTransportOptions, createConnectTransport } from "@connectrpc/connect-node";

import {
  BadRequestSchema,
  ErrorInfoSchema,
  RetryInfoSchema,
} from "../../clients/web/src/gen/google/rpc/error_details_pb.js";

export const GRID = "gridworks.grid.v1.GridService";
export const GAME = "gridworks.game.v1.GameService";
export const PAYMENTS = "gridworks.payments.v1.PaymentService";

export const bearer = (secret: string) => ({ authorization: `Bearer ${secret}` });

/** A route for the clients of grpc.ts, through the gateway's /api/. */
export function overApi(
  url: string,
  headers: Record<string, string> = {},
  options: Partial<ConnectTransportOptions> = {},
): { transport: Transport } {
  const transport = createConnectTransport({
    baseUrl: `${url}/api`,
    httpVersion: "1.1",
    interceptors: [
      (next) => (request) => {
        for (const [name, value] of Object.entries(headers)) request.header.set(name, value);
        return next(request);
      },
    ],
    ...options,
  } as ConnectTransportOptions);
  return { transport };
}

/** A unary call as curl would make it. */
export function postApi(url: string, method: string, headers = {}, body: BodyInit = "{}") {
  return fetch(`${url}/api/${method}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body,
  });
}

/** What an error's google.rpc details say. */
export function detailsOf(error: unknown) {
  if (!(error instanceof ConnectError)) throw new Error("The call did not fail", { cause: error });
  const delay = error.findDetails(RetryInfoSchema)[0]?.retryDelay;
  return {
    reason: error.findDetails(ErrorInfoSchema)[0]?.reason,
    field: error.findDetails(BadRequestSchema)[0]?.fieldViolations[0]?.field,
    retrySeconds: delay && Number(delay.seconds) + delay.nanos / 1e9,
  };
}

/** The same for a call that must fail. */
export const refusal = (call: Promise<unknown>) => call.then(detailsOf, detailsOf);
