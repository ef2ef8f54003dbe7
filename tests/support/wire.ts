// Requests that no well-behaved client library would send.
import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import { buffer } from "node:stream/consumers";

import { create, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

import type { Program } from "./program.ts";
import { Feed } from "./waiting.ts";

export const BROKEN_UTF8 = Buffer.from([0x61, 0xc3, 0x28]);

/** A message whose string field `name` holds `bytes`, whether or not they are UTF-8. */
export function withBytes<Schema extends DescMessage>(
  schema: Schema,
  init: MessageInitShape<Schema>,
  name: string,
  bytes: Uint8Array,
) {
  const message = create(schema, init);
  const no = schema.field[name]!.number;
  const data = new BinaryWriter().bytes(bytes).finish();
  message.$unknown = [{ no, wireType: WireType.LengthDelimited, data }];
  return message;
}

const headersOf = (method: string) => ({
  ":method": "POST",
  ":path": `/${method}`,
  "content-type": "application/grpc",
  te: "trailers",
});

function framed(request: Uint8Array): Buffer {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(request.length, 1);
  return Buffer.concat([prefix, request]);
}

/** A connection on which calls can be made, and no answer is ever read. */
export function deafConnection(program: Program, token: string) {
  const session = http2.connect(program.url, { settings: { initialWindowSize: 0 } });
  session.on("error", () => session.destroy());
  return {
    /** Resolves when the server begins to answer, or gives up. */
    async call(method: string, request: Uint8Array): Promise<void> {
      const stream = session.request({ ...headersOf(method), authorization: `Bearer ${token}` });
      stream.on("error", () => stream.destroy()).end(framed(request));
      await new Promise((resolve) => stream.on("response", resolve).on("close", resolve));
    },
    [Symbol.dispose]: () => session.destroy(),
  };
}

/** A gRPC call in bytes, on a connection of its own. `window` 0 keeps the server from sending. */
export function rawCall(program: Program, method: string, requests: Uint8Array[], window = 65535) {
  const session = http2.connect(program.url, { settings: { initialWindowSize: window } });
  const stream = session.request(headersOf(method));
  const replies = new Feed<Buffer>();
  let unread = Buffer.alloc(0);
  stream.on("data", (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 5 && unread.length >= 5 + unread.readUInt32BE(1)) {
      const end = 5 + unread.readUInt32BE(1);
      replies.push(unread.subarray(5, end));
      unread = unread.subarray(end);
    }
  });
  for (const emitter of [session, stream]) emitter.on("error", (error) => replies.end(error));
  stream.on("close", () => replies.end());
  for (const request of requests) stream.write(framed(request));
  stream.end();
  return {
    replies,
    openWindow: () => session.settings({ initialWindowSize: 65535 }),
    [Symbol.dispose]: () => session.destroy(),
  };
}

/** What grpc.health.v1.Health says of the whole server, or of one service. */
export async function health(program: Program, service = ""): Promise<string | undefined> {
  const request = new BinaryWriter().tag(1, WireType.LengthDelimited).string(service).finish();
  using call = rawCall(program, "grpc.health.v1.Health/Check", [request]);
  const reply = await call.replies.next();
  return ["UNKNOWN", "SERVING", "NOT_SERVING"][reply[1] ?? 0];
}

/** An HTTP request whose path and headers go out as given, and whose body is not decoded. */
export async function rawRequest(
  program: Program,
  path: string,
  headers: Record<string, string> = {},
  method = "GET",
) {
  const options = { host: "127.0.0.1", port: program.port, path, method, headers, agent: false };
  const [response] = (await once(http.request(options).end(), "response")) as [
    http.IncomingMessage,
  ];
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

/** A TCP connection. `answer` is all that the server sent before it closed. */
export function rawConnection(program: Program, text = "") {
  const socket = net.connect(program.port, "127.0.0.1");
  let received = "";
  socket.on("data", (chunk) => (received += chunk.toString()));
  socket.on("error", () => socket.destroy());
  socket.write(text);
  const answer = new Promise<string>((resolve) => socket.on("close", () => resolve(received)));
  return { socket, answer, [Symbol.dispose]: () => socket.destroy() };
}
