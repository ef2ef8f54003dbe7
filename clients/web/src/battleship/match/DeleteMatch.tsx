import { DeleteGame } from "../../games/DeleteGame";
import { Match_Phase, type Match } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { friendHasLeft, isAgainstComputer } from "./matchView";

function consequenceOf(match: Match): string {
  if (isAgainstComputer(match) || friendHasLeft(match)) return "This cannot be undone.";
  if (!match.second?.seated) return "Its invitation link will stop working.";
  return match.phase === Match_Phase.OVER
    ? "It leaves your list, and your friend keeps it."
    : "You resign it, and it leaves your list. Your friend keeps it.";
}

interface DeleteMatchProps {
  gameId: string;
  match: Match;
  onConfirm?: () => void;
}

export function DeleteMatch({ match, ...rest }: DeleteMatchProps) {
  return (
    <DeleteGame noun="match" {...rest}>
      {consequenceOf(match)}
    </DeleteGame>
  );
}
