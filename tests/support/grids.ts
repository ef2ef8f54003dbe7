import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";

import type {
  Grid,
  StreamGridsRequestSchema,
  StreamGridsResponse,
  StreamState,
} from "../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import { gridClient, type Route, statusOf } from "./grpc.ts";
import { Feed } from "./waiting.ts";

type Request = MessageInitShape<typeof StreamGridsRequestSchema>;

export const madeAt = (grid: Grid) => timestampMs(grid.generateTime!);

export const countOf = (grid: Grid, character: string) =>
  [...grid.rows.join("")].filter((cell) => cell === character).length;

/** The code by the rule's own words, worked out apart from the service's formula. */
export function expectedCode(grid: Grid): string {
  const second = new Date(madeAt(grid)).getUTCSeconds();
  const digit = (row: number, column: number) => {
    const count = countOf(grid, [...grid.rows[row]!][column]!);
    let divisor = 1;
    while (count / divisor > 9) divisor++;
    return Math.floor(count / divisor);
  };
  const [tens, units] = [Math.floor(second / 10), second % 10];
  return `${digit(tens, units)}${digit(units, tens)}`;
}

export async function newGrid(route: Route, bias = ""): Promise<Grid> {
  return (await gridClient(route).generateGrid({ bias })).grid!;
}

/** One StreamGrids call. */
export class GridStream implements Disposable {
  readonly responses: Feed<StreamGridsResponse>;
  readonly #requests = new Feed<Request>();
  readonly #abort = new AbortController();

  constructor(route: Route, ...requests: Request[]) {
    this.send(...requests);
    const { signal } = this.#abort;
    this.responses = Feed.from(gridClient(route).streamGrids(this.#requests, { signal }));
  }

  get grids(): Grid[] {
    return this.responses.items.flatMap(({ event }) => (event.case === "grid" ? event.value : []));
  }

  send(...requests: Request[]): void {
    for (const request of requests) this.#requests.push(request);
  }

  halfClose(): void {
    this.#requests.end();
  }

  cancel(): void {
    this.#abort.abort();
    this.#requests.end();
  }

  async nextGrid(): Promise<Grid> {
    return (await this.responses.next(({ event }) => event.case === "grid")).event.value as Grid;
  }

  async nextState(): Promise<StreamState> {
    const { event } = await this.responses.next(({ event }) => event.case === "state");
    return event.value as StreamState;
  }

  async status(): Promise<{ code: string; message: string }> {
    return statusOf(await this.responses.ended());
  }

  [Symbol.dispose](): void {
    this.cancel();
  }
}

/** Waits until the service has ticked `count` times: a clock that slows down when it does. */
export async function ticks(route: Route, count: number): Promise<void> {
  using stream = new GridStream(route, {});
  for (let seen = 0; seen <= count; seen++) await stream.nextGrid();
}

/** The first grid of a new stream. */
export async function streamedGrid(route: Route): Promise<Grid> {
  using stream = new GridStream(route, {});
  return await stream.nextGrid();
}
