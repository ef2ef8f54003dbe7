import type { Timestamp } from "@bufbuild/protobuf/wkt";
import clsx from "clsx";
import { Timer } from "lucide-react";
import type { Match } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { showTimeLeft, useCountdown } from "./clock";

const HURRY_SECONDS = 15;

interface TimeLeftProps {
  match: Match;
  /** Tells a screen reader, once, when little is left. The seconds are never read out. */
  warn?: boolean;
  className?: string;
}

function Countdown({
  deadline,
  warn,
  className,
}: Omit<TimeLeftProps, "match"> & { deadline: Timestamp }) {
  const seconds = useCountdown(deadline);
  const hurry = seconds <= HURRY_SECONDS;
  return (
    <span className={className}>
      <span
        role="timer"
        className={clsx(
          "flex items-center gap-1 whitespace-nowrap tabular-nums",
          hurry && "text-danger",
        )}
      >
        <Timer aria-hidden className="size-[1.15em] shrink-0" />
        {showTimeLeft(seconds)}
        <span className="sr-only"> left</span>
      </span>
      <span aria-live="assertive" className="sr-only">
        {warn && hurry && "Your time is nearly up."}
      </span>
    </span>
  );
}

/** The time for the move that is due, if there is a limit. */
export function TimeLeft({ match: { moveDeadline }, ...rest }: TimeLeftProps) {
  return moveDeadline && <Countdown deadline={moveDeadline} {...rest} />;
}
