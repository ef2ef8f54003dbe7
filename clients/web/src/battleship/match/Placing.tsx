import { Move } from "lucide-react";
import { useState } from "react";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { CopyField } from "../../ui/CopyField";
import { Board } from "../Board";
import { BoardLayout } from "../BoardLayout";
import { fleetFromMessages, fleetToMessages } from "../fleet";
import { FleetEditor } from "../FleetEditor";
import { NO_PEGS } from "../pegs";
import { sideOf, type MatchProps } from "./matchView";

function OwnFleet({ gameId, match, pending, play }: MatchProps) {
  const [changing, setChanging] = useState(false);
  const sent = pending.findLast((move) => move.case === "placeFleet")?.value;
  const fleet = fleetFromMessages((sent ?? sideOf(match, match.yourSeat))?.ships ?? []);

  if (changing || fleet.length === 0) {
    return (
      <FleetEditor
        gameId={gameId}
        initial={fleet}
        confirmLabel="Ready"
        onConfirm={(placed) => {
          play({ case: "placeFleet", value: { ships: fleetToMessages(placed) } });
          setChanging(false);
        }}
        onCancel={changing ? () => setChanging(false) : undefined}
      />
    );
  }
  return (
    <BoardLayout board={<Board label="Your waters" meaning="shots" pegs={NO_PEGS} fleet={fleet} />}>
      <p className="text-sm text-muted">
        Your fleet is ready. You can leave and come back: the match is kept under My matches.
      </p>
      <Button icon={Move} className="self-start" onClick={() => setChanging(true)}>
        Change fleet
      </Button>
    </BoardLayout>
  );
}

/** A player's screen until both fleets are placed. */
export function Placing(props: MatchProps) {
  const inviting = !props.match.second?.seated;
  return (
    <div className="flex gap-4 max-lg:flex-col sm:gap-6 lg:flex-row-reverse lg:items-start">
      {inviting && (
        <Card title="Invite a friend" className="lg:w-64">
          <CopyField
            label="Invitation link"
            text={`${location.origin}/battleship/${props.gameId}`}
            rows={4}
          />
          <p className="mt-3 text-sm text-muted">
            The first to press Join plays you. Anyone else with the link can watch.
          </p>
        </Card>
      )}
      <Card title="Your fleet" className="flex-1">
        <OwnFleet {...props} />
      </Card>
    </div>
  );
}
