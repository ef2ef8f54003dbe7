import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { onTestFinished, vi } from "vitest";
import { Link } from "../../../../clients/web/src/api/link";
import { createLinkTransport } from "../../../../clients/web/src/api/transport";
import {
  ClientFrameSchema,
  ServerFrameSchema,
  type ClientFrame,
} from "../../../../clients/web/src/gen/gridworks/gateway/v1/frames_pb.js";
import { GridService } from "../../../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";

/** Lets fake time pass, and everything that was waiting for it run. */
export const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

/** The real link and transport on fake time, with the test as the websocket's other end. */
export function fakeGateway() {
  const sockets: FakeSocket[] = [];

  class FakeSocket {
    static OPEN = 1;
    readyState = 0;
    frames: ClientFrame[] = [];
    createdAt = performance.now();
    protocol: string;
    onopen;
    onmessage;
    onclose;

    constructor(_url: string, protocol: string) {
      this.protocol = protocol;
      sockets.push(this);
    }

    send(bytes: Uint8Array) {
      this.frames.push(fromBinary(ClientFrameSchema, bytes));
    }

    close() {
      this.readyState = 3;
    }

    async deliver(id: number, event) {
      const bytes = toBinary(ServerFrameSchema, create(ServerFrameSchema, { id, event }));
      this.onmessage?.({ data: bytes.slice().buffer });
      await pass();
    }

    reply(id: number, schema, message) {
      return this.deliver(id, {
        case: "message",
        value: toBinary(schema, create(schema, message)),
      });
    }

    finish(id: number, code = 0, message = "") {
      return this.deliver(id, { case: "status", value: { code, message } });
    }

    async hangUp(code = 1006) {
      this.close();
      this.onclose?.({ code });
      await pass();
    }
  }

  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
  onTestFinished(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  const onSignInRevoked = vi.fn();
  const link = new Link("ws://gateway.invalid/ws", onSignInRevoked);

  /** Waits for the link to dial. */
  async function nextSocket() {
    await pass();
    while (sockets.at(-1)?.readyState !== 0) await vi.advanceTimersToNextTimerAsync();
    return sockets.at(-1);
  }

  async function accept() {
    const socket = await nextSocket();
    socket.readyState = FakeSocket.OPEN;
    socket.onopen();
    await pass();
    return socket;
  }

  const client = createClient(GridService, createLinkTransport(link));
  return { client, sockets, nextSocket, accept, onSignInRevoked };
}
