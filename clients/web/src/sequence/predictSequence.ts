import type { Move } from "../games/MoveQueue";
import type { Game } from "../gen/gridworks/game/v1/game_pb.js";
import { INITIAL_STATE, toggle, type SequenceState } from "./GridSequence";

/** The service names a square by its label, and the view by its position. */
const positionOf = (square: number) => square - 1;

/** A toggle that follows a reversal is played once that has ended. */
function applyMove(sequence: SequenceState, move: Move): SequenceState {
  if (move.case !== "toggle") return INITIAL_STATE;
  return toggle(sequence.isReverting ? INITIAL_STATE : sequence, positionOf(move.value.square));
}

/** The sequence as it will be once the service has played `pending`. */
export function predictSequence({ state }: Game, pending: readonly Move[]): SequenceState {
  if (state.case !== "sequence") return INITIAL_STATE;
  const { selected, order, reverting = false } = state.value;
  return pending.reduce(applyMove, {
    selected: new Set(selected.map(positionOf)),
    sequence: order.map(positionOf),
    isReverting: reverting,
  });
}
