import { setTimeout as sleep } from "node:timers/promises";

import { Code, ConnectError } from "@connectrpc/connect";

import { BridgeSocket } from "../../support/bridge.ts";
import { mintToken } from "../../support/tokens.ts";

const RETRY_PAUSE_MS = 100;

/** A new user who recovers as the contract says: reconnect, and send the same request again. */
export class PatientClient implements Disposable {
  readonly token = mintToken(undefined, { lifeSeconds: 86_400 });
  retries = 0;
  readonly #url: string;
  #socket: Promise<BridgeSocket> | undefined;
  #isDisposed = false;

  constructor(url: string) {
    this.#url = url;
  }

  /** Repeats `call` until it has a definite answer. Any other error is thrown. */
  async call<T>(call: (socket: BridgeSocket) => Promise<T>): Promise<T> {
    for (; ; this.retries++) {
      if (this.#isDisposed) throw new Error("The client is closed");
      try {
        return await call(await this.#connect());
      } catch (error) {
        const { code } = ConnectError.from(error);
        if (code !== Code.Unavailable && code !== Code.DeadlineExceeded) throw error;
      }
      await sleep(RETRY_PAUSE_MS);
    }
  }

  [Symbol.dispose](): void {
    this.#isDisposed = true;
    this.#socket?.then((socket) => socket.close()).catch(() => undefined);
  }

  #connect(): Promise<BridgeSocket> {
    return (this.#socket ??= BridgeSocket.open(this.#url, { token: this.token }).then(
      (socket) => {
        void socket.closed.then(() => (this.#socket = undefined));
        return socket;
      },
      (error: unknown) => {
        this.#socket = undefined;
        throw ConnectError.from(error, Code.Unavailable);
      },
    ));
  }
}
