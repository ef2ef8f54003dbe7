import { Code } from "@connectrpc/connect";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { gameClient } from "../../api/clients";
import { hasCode } from "../../api/errors";
import { queryClient } from "../../api/queryClient";
import { useGameAction } from "../../games/useGameAction";
import { Outage } from "../../games/waiting";
import { Match_Phase, type Match } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { IconButton } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/Dialog";
import { isAgainstComputer } from "./matchView";
import { MATCHES_KEY } from "./useMatches";

async function deleteMatch(gameId: string): Promise<void> {
  try {
    await gameClient.deleteGame({ gameId });
  } catch (error) {
    // Another tab did it first, or an earlier try whose answer was lost.
    if (!hasCode(error, Code.NotFound)) throw error;
  }
  await queryClient.invalidateQueries({ queryKey: MATCHES_KEY, refetchType: "all" });
}

function consequenceOf(match: Match): string {
  if (isAgainstComputer(match)) return "This cannot be undone.";
  if (!match.second?.seated) return "Its invitation link will stop working.";
  return match.phase === Match_Phase.OVER
    ? "It leaves your list, and your friend keeps it."
    : "You resign it, and it leaves your list. Your friend keeps it.";
}

interface DeleteMatchProps {
  gameId: string;
  match: Match;
  /** Called as the player confirms, without waiting for the service. */
  onConfirm?: () => void;
}

export function DeleteMatch({ gameId, match, onConfirm }: DeleteMatchProps) {
  const [asking, setAsking] = useState(false);
  const deletion = useGameAction(deleteMatch);
  return (
    <>
      <IconButton
        icon={Trash2}
        label="Delete match"
        disabled={deletion.isPending}
        onClick={() => setAsking(true)}
      />
      {asking && (
        <ConfirmDialog
          title="Delete this match?"
          confirmLabel="Delete"
          onClose={() => setAsking(false)}
          onConfirm={() => {
            deletion.mutate(gameId);
            onConfirm?.();
          }}
        >
          {consequenceOf(match)}
        </ConfirmDialog>
      )}
      <Outage failure={deletion.failureReason} />
    </>
  );
}
