import type { Match } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { Card } from "../../ui/Card";
import { showLimit } from "./clock";

/** Shown to someone who was sent a link, and may never have played. */
export function Rules({ match: { moveTimeLimit } }: { match: Match }) {
  return (
    <Card title="How to play" className="col-span-full">
      <ol className="flex list-decimal flex-col gap-2 pl-5 text-sm">
        <li>Hide five ships on a grid of ten by ten. They may touch, but not overlap.</li>
        <li>Take turns to fire at one cell. You are told if you missed, hit or sank a ship.</li>
        <li>The first to sink the whole enemy fleet wins.</li>
      </ol>
      <p className="mt-4 text-sm text-muted">
        {moveTimeLimit
          ? `Once you join, you have ${showLimit(moveTimeLimit)} to place your fleet, and as long for each shot. Whoever runs out of time loses.`
          : "There is no clock, but a player who has waited a day can claim the win."}{" "}
        You can come back to this link in the same browser.
      </p>
    </Card>
  );
}
