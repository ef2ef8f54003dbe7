import type { Move } from "../games/MoveQueue";
import type { Game } from "../gen/gridworks/game/v1/game_pb.js";
import { cellNamed } from "./cells";
import { fleetFromMessages, type Fleet } from "./fleet";
import { NO_PEGS, type Peg, type Pegs } from "./pegs";

interface MarkerState {
  pegs: Pegs;
  fleet: Fleet;
}

const PEG_OF_LETTER: Partial<Record<string, Peg>> = { R: "red", W: "white" };
const NEXT_PEG: Partial<Record<Peg, Peg>> = { empty: "red", red: "white" };

function applyMove({ pegs, fleet }: MarkerState, move: Move): MarkerState {
  if (move.case === "cycle") {
    const pressed = cellNamed(move.value.cell);
    return { fleet, pegs: pegs.with(pressed, NEXT_PEG[pegs[pressed] ?? "empty"] ?? "empty") };
  }
  // A reset and a new fleet both take the pegs off.
  const placed = move.case === "placeFleet";
  return { fleet: placed ? fleetFromMessages(move.value.ships) : fleet, pegs: NO_PEGS };
}

/** The marker board as it will be once the service has played `pending`. */
export function predictMarkerBoard({ state }: Game, pending: readonly Move[]): MarkerState {
  if (state.case !== "markerBoard") return { pegs: NO_PEGS, fleet: [] };
  return pending.reduce(applyMove, {
    pegs: Array.from(state.value.rows.join(""), (letter) => PEG_OF_LETTER[letter] ?? "empty"),
    fleet: fleetFromMessages(state.value.ships),
  });
}
