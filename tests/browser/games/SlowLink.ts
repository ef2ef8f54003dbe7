import type { Page } from "@playwright/test";

/** Stands between one page and the real gateway, and delays or holds its websocket's messages. */
export class SlowLink {
  #open = Promise.withResolvers<void>();

  /** Call it before the page loads. */
  static async attach(page: Page, delayMs = 0): Promise<SlowLink> {
    const link = new SlowLink();
    link.release();
    await page.routeWebSocket("**/ws", (client) => {
      const server = client.connectToServer();
      for (const [from, to] of [
        [client, server],
        [server, client],
      ]) {
        let queue: Promise<unknown> = Promise.resolve();
        from.onMessage((message) => {
          const due = new Promise((resolve) => setTimeout(resolve, delayMs));
          queue = Promise.all([queue, due, link.#open.promise]).then(() => to.send(message));
        });
      }
    });
    return link;
  }

  /** Passes nothing on, in either direction, until `release`. */
  hold(): void {
    this.#open = Promise.withResolvers();
  }

  release(): void {
    this.#open.resolve();
  }
}
