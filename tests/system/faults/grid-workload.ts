import { expect } from "vitest";

import type { Grid } from "../../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import { expectedCode, madeAt } from "../../support/grids.ts";
import { gridClient } from "../../support/grpc.ts";
import { Workload } from "./workload.ts";

/** Watches biased grids. */
export class GridWorkload extends Workload {
  readonly #grids: Grid[] = [];

  constructor(url: string) {
    super(url);
    const client = this.newClient();
    this.inBackground(() =>
      client.call(async (socket) => {
        const requests = (async function* () {
          yield { bias: "g" };
        })();
        for await (const { event } of gridClient(socket).streamGrids(requests)) {
          if (event.case === "grid") this.#grids.push(event.value);
        }
        throw new Error("The stream of grids ended with OK");
      }),
    );
  }

  /** The longest time between two grids, by the service's clock. */
  get longestGapMs(): number {
    const times = this.#grids.map(madeAt);
    return Math.max(...times.slice(1).map((time, index) => time - times[index]!));
  }

  /** How long after `time` the next grid that arrived was made. */
  async delayAfter(time: number): Promise<number> {
    const next = () => this.#grids.find((grid) => madeAt(grid) > time);
    await this.waitFor("a grid", () => next() !== undefined);
    return madeAt(next()!) - time;
  }

  protected async step(): Promise<void> {}

  protected async audit(): Promise<void> {
    await this.delayAfter(Date.now());
    for (const grid of this.#grids) {
      expect(grid).toMatchObject({ bias: "g", code: expectedCode(grid) });
    }
  }
}
