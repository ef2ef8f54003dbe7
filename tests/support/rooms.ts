import type { StreamState } from "../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import type { GridStream } from "./grids.ts";
import type { GameClient } from "./grpc.ts";

export async function newRoom(owner: GameClient, value = {}): Promise<string> {
  return (await owner.createGame({ kind: { case: "room", value } })).game!.id;
}

/** The stream's next state that matches, be it an answer or news. */
export async function stateWhere(stream: GridStream, matches: (state: StreamState) => unknown) {
  for (;;) {
    const state = await stream.nextState();
    if (matches(state)) return state;
  }
}

export function setBias(stream: GridStream, bias: string): Promise<StreamState> {
  stream.send({ bias });
  return stateWhere(stream, (state) => !state.unprompted);
}
