import {
  create,
  fromBinary,
  toBinary,
  type DescMessage,
  type DescMethod,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import { hasCode } from "./errors";
import type { Call, Link, Vouch } from "./link";

/** A service also says these when the browser has changed hands, and then they are not the news. */
const SIGNS_OF_A_STRANGER = [Code.NotFound, Code.PermissionDenied, Code.Unauthenticated];

type Requests<I extends DescMessage> =
  Iterable<MessageInitShape<I>> | AsyncIterable<MessageInitShape<I>>;

async function sendAll<I extends DescMessage>(
  call: Call,
  method: DescMethod & { input: I },
  requests: Requests<I>,
): Promise<void> {
  const schema: I = method.input;
  for await (const request of requests) {
    call.send({ message: toBinary(schema, create(schema, request)) });
  }
  // The gateway implies the half-close for a method that takes one request.
  if (method.methodKind === "bidi_streaming" || method.methodKind === "client_streaming") {
    call.send({ halfClose: true });
  }
}

async function* run<I extends DescMessage, O extends DescMessage>(
  link: Link,
  vouch: Vouch | undefined,
  method: DescMethod & { input: I; output: O },
  requests: Requests<I>,
  signal: AbortSignal | undefined,
  timeoutMs: number | undefined,
): AsyncGenerator<MessageShape<O>> {
  const call = link.open(`${method.parent.typeName}/${method.name}`, vouch);
  const cancel = () => call.cancel(new ConnectError("The call was cancelled.", Code.Canceled));
  const expire = () =>
    call.cancel(new ConnectError("The server did not answer in time.", Code.DeadlineExceeded));
  const deadline = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  sendAll<I>(call, method, requests).catch((error: unknown) =>
    call.cancel(ConnectError.from(error, Code.Internal)),
  );
  try {
    for await (const bytes of call.responses) {
      // Responses may be queued from before the abort, and their reader has moved on.
      if (signal?.aborted) throw new ConnectError("The call was cancelled.", Code.Canceled);
      yield fromBinary<O>(method.output, bytes);
    }
  } catch (error) {
    if (hasCode(error, ...SIGNS_OF_A_STRANGER)) await vouch?.();
    throw error;
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
}

/** A unary call's response, which counts only once the call has ended with OK. */
async function single<T>(responses: AsyncIterable<T>): Promise<T> {
  let last: T | undefined;
  for await (const response of responses) last = response;
  if (last === undefined) throw new ConnectError("The server sent no answer.", Code.Internal);
  return last;
}

/**
 * Lets Connect's typed clients call through the gateway's websocket, which carries no metadata.
 * A service that keeps people's data needs `vouch`.
 */
export function createLinkTransport(link: Link, vouch?: Vouch): Transport {
  const describe = <M extends DescMethod>(method: M) => ({
    service: method.parent,
    method,
    header: new Headers(),
    trailer: new Headers(),
  });
  return {
    async unary(method, signal, timeoutMs, _header, request) {
      const message = await single(run(link, vouch, method, [request], signal, timeoutMs));
      return { ...describe(method), stream: false, message };
    },
    stream(method, signal, timeoutMs, _header, requests) {
      const message = run(link, vouch, method, requests, signal, timeoutMs);
      return Promise.resolve({ ...describe(method), stream: true, message });
    },
  };
}
