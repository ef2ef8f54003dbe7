import type { ReactNode } from "react";
import type { Side } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { Card } from "../../ui/Card";
import { Board } from "../Board";
import { cellNamed } from "../cells";
import { fleetFromMessages } from "../fleet";
import { Status } from "../Status";
import { pegsOf } from "./matchView";

interface WatersProps {
  title: string;
  side: Side | undefined;
  aimed?: string[];
  chances?: number[];
  onFire?: (cell: number) => void;
  aside?: ReactNode;
  /** A line under the board. Without one, it counts the hits. */
  note?: string;
}

function tallyOf({ shots }: Side, hits: number): string {
  return `${hits} of ${shots.length} ${shots.length === 1 ? "shot" : "shots"} hit.`;
}

/** One side of a match: the shots fired at it, and such ships as the viewer may see. */
export function Waters({ title, side, aimed, chances, onFire, aside, note }: WatersProps) {
  const pegs = pegsOf(side, aimed);
  const fleet = fleetFromMessages(side?.ships ?? []);
  const latest = side?.shots.at(-1);
  const hits = pegs.filter((peg) => peg === "red").length;
  return (
    <Card title={title} aside={aside}>
      <Board
        label={title}
        meaning="shots"
        pegs={pegs}
        fleet={fleet}
        chances={chances}
        latestShot={latest && cellNamed(latest.cell)}
        onPress={onFire}
      />
      <p aria-live={onFire && "polite"} className="mt-3 min-h-5 text-sm text-muted">
        {note ?? (side && latest ? tallyOf(side, hits) : "No shots yet.")}
      </p>
      <Status
        label={`Ships in ${title}`}
        fleet={fleet}
        pegs={pegs}
        className="mt-3 border-t border-line pt-3"
      />
    </Card>
  );
}
