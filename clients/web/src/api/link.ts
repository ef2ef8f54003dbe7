import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { ClientFrameSchema, ServerFrameSchema } from "../gen/gridworks/gateway/v1/frames_pb.js";
import { backoffMs } from "./backoff";
import { Channel } from "./channel";
import { newTraceparent, tracedError } from "./trace";

const SUBPROTOCOL = "gridworks.v1.proto";
const CLOSE_TOO_MANY_SOCKETS = 1013;
const CLOSE_SIGN_IN_REVOKED = 4401;
/** The gateway drops a larger frame, and does not end a stream that is already open for it. */
const MAX_FRAME_BYTES = 64 * 1024;
const CONNECT_TIMEOUT_MS = 10_000;
/** After this much silence the link is probed, and after as much again it counts as dead. */
const QUIET_MS = 5000;
/** Pages cannot send pings, but the gateway answers any frame for a call that was never opened. */
const PROBE = { id: 0xffff_ffff, halfClose: true };

type Frame = MessageInitShape<typeof ClientFrameSchema>;

/** How an attempt to connect has ended. A socket that the gateway has no room for may open first. */
export type Dial = "answered" | "failed" | "crowded";

/** Resolves if the browser's cookies are those of the page's owner, and otherwise says why not. */
export type Vouch = () => Promise<void>;

/** One call's share of the link. Its methods do nothing once the call has ended. */
export interface Call {
  /** Ends normally on OK, and throws a ConnectError on any other status. */
  responses: AsyncIterable<Uint8Array>;
  send(frame: Pick<Frame, "message" | "halfClose">): void;
  cancel(reason: ConnectError): void;
}

function encode(frame: Frame) {
  return toBinary(ClientFrameSchema, create(ClientFrameSchema, frame));
}

/**
 * The websocket to the gateway, shared by all calls. It connects when a call needs it, backing off
 * after failures. A lost socket ends its calls with UNAVAILABLE: nothing is ever replayed here,
 * since only the caller knows what is safe to repeat.
 */
export class Link {
  readonly #url: string;
  readonly #onSignInRevoked: () => void;
  readonly #onDial?: (outcome: Dial) => void;
  readonly #calls = new Map<number, { responses: Channel<Uint8Array>; traceparent: string }>();
  #unsent: { id: number; bytes: Uint8Array<ArrayBuffer>; vouch?: Vouch }[] = [];
  #socket?: WebSocket;
  #dialing = false;
  #lastId = 0;
  #vouching?: WebSocket;
  #vouchedFor?: WebSocket;
  #failures = 0;
  #notBefore = 0;
  #connectTimer?: ReturnType<typeof setTimeout>;
  #watchdog?: ReturnType<typeof setTimeout>;

  constructor(url: string, onSignInRevoked: () => void, onDial?: (outcome: Dial) => void) {
    this.#url = url;
    this.#onSignInRevoked = onSignInRevoked;
    this.#onDial = onDial;
  }

  /**
   * Starts a call to `method`, such as "gridworks.grid.v1.GridService/StreamGrids". A socket speaks
   * for whatever cookies it opened with, so a call with `vouch` waits until that has passed once.
   */
  open(method: string, vouch?: Vouch): Call {
    const id = ++this.#lastId;
    const responses = new Channel<Uint8Array>();
    const traceparent = newTraceparent();
    this.#calls.set(id, { responses, traceparent });
    // The method travels with the first message, so that a unary call takes one frame.
    let opened = false;

    const cancel = (reason: ConnectError) => {
      if (!this.#calls.delete(id)) return;
      responses.close(reason);
      this.#unsent = this.#unsent.filter((frame) => frame.id !== id);
      if (opened && this.#isOpen()) this.#socket?.send(encode({ id, cancel: true }));
    };
    const send: Call["send"] = ({ message, halfClose }) => {
      if (!this.#calls.has(id)) return;
      const bytes = encode({ id, ...(!opened && { method, traceparent }), message, halfClose });
      if (bytes.length > MAX_FRAME_BYTES) {
        cancel(new ConnectError("The request is larger than 64 KiB.", Code.InvalidArgument));
        return;
      }
      opened = true;
      this.#unsent.push({ id, bytes, vouch });
      this.#flush();
    };
    return { responses, send, cancel };
  }

  #isOpen(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  #flush(): void {
    const socket = this.#socket;
    if (socket && this.#isOpen()) {
      for (const frame of this.#unsent.splice(0)) {
        if (frame.vouch && this.#vouchedFor !== socket) this.#unsent.push(frame);
        else socket.send(frame.bytes);
      }
      const vouch = this.#unsent[0]?.vouch;
      if (vouch && this.#vouching !== socket) void this.#check(socket, vouch);
    } else if (!socket && this.#connectTimer === undefined) {
      const wait = Math.max(0, this.#notBefore - performance.now());
      this.#connectTimer = setTimeout(() => this.#connect(), wait);
    }
  }

  async #check(socket: WebSocket, vouch: Vouch): Promise<void> {
    this.#vouching = socket;
    const [outcome] = await Promise.allSettled([vouch()]);
    if (socket !== this.#socket) return;
    this.#vouching = undefined;
    if (outcome.status === "fulfilled") {
      this.#vouchedFor = socket;
      this.#flush();
      return;
    }
    for (const { id } of this.#unsent.splice(0)) {
      this.#calls.get(id)?.responses.close(ConnectError.from(outcome.reason));
      this.#calls.delete(id);
    }
  }

  #connect(): void {
    this.#connectTimer = undefined;
    const socket = new WebSocket(this.#url, SUBPROTOCOL);
    this.#socket = socket;
    this.#dialing = true;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#dialing = false;
      this.#expectTraffic();
      this.#flush();
    };
    let answered = false;
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      if (!answered) this.#onDial?.("answered");
      answered = true;
      this.#failures = 0;
      this.#expectTraffic();
      this.#receive(new Uint8Array(event.data));
    };
    socket.onclose = (event) => {
      this.#drop();
      if (event.code === CLOSE_SIGN_IN_REVOKED) this.#onSignInRevoked();
      if (event.code === CLOSE_TOO_MANY_SOCKETS) this.#onDial?.("crowded");
    };
    this.#watch(CONNECT_TIMEOUT_MS, () => this.#drop());
  }

  #receive(bytes: Uint8Array): void {
    const { id, event } = fromBinary(ServerFrameSchema, bytes);
    const call = this.#calls.get(id);
    if (!call) return;
    const { responses, traceparent } = call;
    if (event.case === "message") {
      responses.push(event.value);
    } else if (event.case === "status") {
      const { code, message } = event.value;
      const details = event.value.details.map(({ typeUrl, value }) => ({
        type: typeUrl.slice(typeUrl.lastIndexOf("/") + 1),
        value,
      }));
      this.#calls.delete(id);
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- both are gRPC's codes
      responses.close(code === 0 ? undefined : tracedError(message, code, traceparent, details));
    }
  }

  #expectTraffic(): void {
    this.#watch(QUIET_MS, () => {
      this.#socket?.send(encode(PROBE));
      this.#watch(QUIET_MS, () => this.#drop());
    });
  }

  #watch(delayMs: number, onTimeout: () => void): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(onTimeout, delayMs);
  }

  /** Does not wait for the close handshake, which a dead link never finishes. */
  #drop(): void {
    clearTimeout(this.#watchdog);
    if (this.#socket) {
      if (this.#dialing) this.#onDial?.("failed");
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    this.#notBefore = performance.now() + backoffMs(this.#failures++);
    this.#unsent = [];
    for (const { responses } of this.#calls.values()) {
      responses.close(new ConnectError("The connection to the server was lost.", Code.Unavailable));
    }
    this.#calls.clear();
  }
}
