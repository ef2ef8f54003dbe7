import { once } from "node:events";
import net from "node:net";

/** Says whether the reply to these bytes from a client should be lost. */
export type Trigger = (request: Buffer) => boolean;

/** A TCP proxy on loopback that misbehaves on request. */
export class TcpProxy implements AsyncDisposable {
  /** Holds every chunk back this long, each way. */
  delayMs = 0;
  readonly #server: net.Server;
  readonly #sockets = new Set<net.Socket>();
  #stalled = false;
  #trap: { trigger: Trigger; sprung: () => void } | undefined;

  /** `target` is a loopback port, or the path of a Unix socket. `port` 0 is any free one. */
  static async start(target: number | string, port = 0): Promise<TcpProxy> {
    const proxy = new TcpProxy(target);
    await once(proxy.#server.listen(port, "127.0.0.1"), "listening");
    return proxy;
  }

  private constructor(target: number | string) {
    this.#server = net.createServer({ noDelay: true }, (client) => {
      const server =
        typeof target === "string" ? net.connect(target) : net.connect(target, "127.0.0.1");
      this.#join(client, server.setNoDelay());
    });
  }

  get port(): number {
    return (this.#server.address() as net.AddressInfo).port;
  }

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  get url(): string {
    return `http://${this.address}`;
  }

  /** Drops every open connection. */
  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Stops forwarding and closes nothing, as a dead network does. */
  stall(): void {
    this.#stalled = true;
    for (const socket of this.#sockets) socket.pause();
  }

  resume(): void {
    this.#stalled = false;
    for (const socket of this.#sockets) socket.resume();
  }

  /**
   * Lets the next matching request through, and cuts its connection when the server begins to
   * answer. Resolves once that has happened.
   */
  loseReply(trigger: Trigger = () => true): Promise<void> {
    return new Promise((sprung) => (this.#trap = { trigger, sprung }));
  }

  async close(): Promise<void> {
    this.cut();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  #join(client: net.Socket, server: net.Socket): void {
    let onReply: (() => void) | undefined;
    this.#forward(client, server, (request) => {
      if (this.#trap?.trigger(request)) {
        onReply = this.#trap.sprung;
        this.#trap = undefined;
      }
      return true;
    });
    this.#forward(server, client, () => {
      if (!onReply) return true;
      client.destroy();
      server.destroy();
      onReply();
      return false;
    });
  }

  #forward(from: net.Socket, to: net.Socket, passes: (chunk: Buffer) => boolean): void {
    let queue = Promise.resolve();
    const inOrder = (action: () => void) => {
      const due = this.delayMs > 0 && new Promise((resolve) => setTimeout(resolve, this.delayMs));
      queue = queue.then(() => due).then(action);
    };
    this.#sockets.add(from);
    from.on("data", (chunk: Buffer) => {
      if (passes(chunk)) inOrder(() => to.write(chunk));
    });
    from.on("error", () => from.destroy());
    from.on("close", () => {
      this.#sockets.delete(from);
      inOrder(() => to.end());
    });
    if (this.#stalled) from.pause();
  }
}
