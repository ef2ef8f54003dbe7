import {
  create,
  createRegistry,
  type DescMessage,
  type DescMethod,
  fromBinary,
  fromJson,
  type JsonValue,
  type MessageInitShape,
  type MessageShape,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { type Any, AnySchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import { WebSocket } from "ws";

import { file_google_rpc_error_details } from "../../clients/web/src/gen/google/rpc/error_details_pb.js";
import {
  ClientFrameSchema,
  ServerFrameSchema,
} from "../../clients/web/src/gen/gridworks/gateway/v1/frames_pb.js";
import { Feed } from "./waiting.ts";

export type Encoding = "binary" | "json";
export const ENCODINGS: Encoding[] = ["binary", "json"];

/** A frame's `message`: bytes in the binary encoding, and proto3 JSON in the other. */
type Payload = Uint8Array | JsonValue;

export interface ClientFrame {
  id: number;
  method?: string;
  message?: Payload;
  halfClose?: boolean;
  cancel?: boolean;
  traceparent?: string;
}

export interface ServerFrame {
  id: number;
  message?: Payload;
  status?: { code: number; message: string; details?: unknown[] };
}

export interface BridgeOptions {
  encoding?: Encoding;
  token?: string;
  headers?: Record<string, string>;
}

const registry = createRegistry(file_google_rpc_error_details);

// Ids below this are left to tests that write their own frames.
const FIRST_CALL_ID = 1_000_000;

/** A client of the gateway's websocket: frame by frame, or under the typed clients of grpc.ts. */
export class BridgeSocket implements Disposable {
  /** Every frame that belongs to no typed call. It ends when the socket closes. */
  readonly frames = new Feed<ServerFrame>();
  readonly closed: Promise<{ code: number; reason: string }>;
  readonly websocket: WebSocket;
  readonly encoding: Encoding;
  readonly #calls = new Map<number, Feed<Payload>>();
  #nextId = FIRST_CALL_ID;

  /** Rejects with "Unexpected server response: STATUS" if the gateway refuses the upgrade. */
  static async open(gatewayUrl: string, options: BridgeOptions = {}): Promise<BridgeSocket> {
    const socket = new BridgeSocket(gatewayUrl, options);
    await new Promise((resolve, reject) => {
      socket.websocket.once("open", resolve).on("error", reject);
    });
    return socket;
  }

  private constructor(gatewayUrl: string, { encoding = "binary", token, headers }: BridgeOptions) {
    this.encoding = encoding;
    this.websocket = new WebSocket(
      `${gatewayUrl}/ws`,
      encoding === "binary" ? ["gridworks.v1.proto"] : [],
      { headers: { ...(token !== undefined && { authorization: `Bearer ${token}` }), ...headers } },
    );
    this.websocket.on("message", (data: Buffer) => {
      this.#deliver(this.#decodeFrame(data));
    });
    this.closed = new Promise((resolve) => {
      this.websocket.once("close", (code, reason) => {
        const error = new ConnectError(`The socket closed with ${code}`, Code.Unavailable);
        for (const feed of [this.frames, ...this.#calls.values()]) feed.end(error);
        resolve({ code, reason: reason.toString() });
      });
    });
  }

  readonly transport: Transport = {
    unary: async (method, signal, _timeoutMs, _header, input) => {
      const messages: MessageShape<typeof method.output>[] = [];
      for await (const reply of this.#call<typeof method.output>(
        method,
        method.output,
        [input],
        signal,
      )) {
        messages.push(reply);
      }
      const [message, ...others] = messages;
      if (!message || others.length > 0) throw new Error("A unary call needs exactly one reply");
      return { ...responseFields(method), stream: false, method, message };
    },
    stream: (method, signal, _timeoutMs, _header, input) => {
      const message = this.#call(method, method.output, input, signal);
      return Promise.resolve({ ...responseFields(method), stream: true, method, message });
    },
  };

  send(frame: ClientFrame): void {
    this.websocket.send(
      this.encoding === "json"
        ? JSON.stringify(frame)
        : toBinary(ClientFrameSchema, create(ClientFrameSchema, frame as { id: number })),
    );
  }

  /** A request in this socket's encoding, for a frame's `message`. */
  encode<Schema extends DescMessage>(schema: Schema, init: MessageInitShape<Schema>): Payload {
    const message = create(schema, init);
    return this.encoding === "json" ? toJson(schema, message) : toBinary(schema, message);
  }

  decode<Schema extends DescMessage>(schema: Schema, payload: Payload): MessageShape<Schema> {
    return payload instanceof Uint8Array ? fromBinary(schema, payload) : fromJson(schema, payload);
  }

  /** Drops the connection without a closing handshake. */
  close(): void {
    this.websocket.terminate();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async *#call<Output extends DescMessage>(
    method: DescMethod,
    output: Output,
    requests: AsyncIterable<object> | object[],
    signal: AbortSignal | undefined,
  ): AsyncIterable<MessageShape<Output>> {
    if (!this.frames.isOpen) throw new ConnectError("The socket is closed", Code.Unavailable);
    const id = this.#nextId++;
    const replies = new Feed<Payload>();
    this.#calls.set(id, replies);
    const send = (frame: Omit<ClientFrame, "id">) => {
      if (replies.isOpen) this.send({ id, ...frame });
    };
    const name = `${method.parent.typeName}/${method.name}`;
    const isBidirectional = method.methodKind === "bidi_streaming";
    if (isBidirectional) send({ method: name });
    signal?.addEventListener("abort", () => {
      send({ cancel: true });
    });
    void (async () => {
      for await (const request of requests) {
        const message = this.encode(method.input, request as MessageInitShape<DescMessage>);
        send(isBidirectional ? { message } : { method: name, message });
      }
      if (isBidirectional) send({ halfClose: true });
    })();
    for await (const reply of replies) yield this.decode(output, reply);
  }

  #decodeFrame(data: Buffer): ServerFrame {
    if (this.encoding === "json") return JSON.parse(data.toString()) as ServerFrame;
    const { id, event } = fromBinary(ServerFrameSchema, data);
    if (event.case !== "status") return { id, message: event.value ?? null };
    const { code, message, details } = event.value;
    return { id, status: { code, message, ...(details.length > 0 && { details }) } };
  }

  #deliver(frame: ServerFrame): void {
    const call = this.#calls.get(frame.id);
    if (!call) {
      this.frames.push(frame);
    } else if (frame.status) {
      this.#calls.delete(frame.id);
      const { code, message, details = [] } = frame.status;
      const error = new ConnectError(message, code);
      error.details = details.map((detail) => {
        const { typeUrl, value } =
          this.encoding === "json"
            ? fromJson(AnySchema, detail as JsonValue, { registry })
            : (detail as Any);
        return { type: typeUrl.split("/")[1]!, value };
      });
      call.end(code === 0 ? undefined : error);
    } else {
      call.push(frame.message ?? null);
    }
  }
}

function responseFields(method: DescMethod) {
  return { service: method.parent, header: new Headers(), trailer: new Headers() };
}
