import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Flag, LogIn, RotateCcw } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useWaiting } from "../../api/actions";
import { gameClient } from "../../api/clients";
import { Match_Phase } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { Button, buttonClass } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/Dialog";
import { TONES } from "../../ui/tone";
import { joining, rematching, useMatchStarter } from "./matchActions";
import { friendHasLeft, isPlayer, newsOf, standingOf, type MatchProps } from "./matchView";

function Join({ gameId }: MatchProps) {
  const busy = useWaiting(joining).some(({ payload }) => payload === gameId);
  return (
    <Button variant="primary" icon={LogIn} busy={busy} onClick={() => void joining.post(gameId)}>
      Join
    </Button>
  );
}

function Resign({ pending, play }: MatchProps) {
  const [asking, setAsking] = useState(false);
  const resigning = pending.some((move) => move.case === "resign");
  return (
    <>
      <Button icon={Flag} busy={resigning} className="text-ink" onClick={() => setAsking(true)}>
        Resign
      </Button>
      {asking && (
        <ConfirmDialog
          title="Resign this match?"
          confirmLabel="Resign"
          onClose={() => setAsking(false)}
          onConfirm={() => play({ case: "resign", value: {} })}
        >
          Your opponent wins, and both fleets are revealed.
        </ConfirmDialog>
      )}
    </>
  );
}

function MainLink({ to, children }: { to: string; children: string }) {
  return (
    <Link to={to} className={buttonClass("primary")}>
      {children}
    </Link>
  );
}

/** What follows a match that is over. A rematch that was made may have been deleted since. */
function AfterMatch({ gameId, match }: MatchProps) {
  const { starting, start } = useMatchStarter(rematching);
  const { rematchGameId } = match;
  const { data, isLoading, isError } = useQuery({
    queryKey: ["games", "rematch", rematchGameId],
    queryFn: ({ signal }) => gameClient.getGame({ gameId: rematchGameId }, { signal }),
    enabled: rematchGameId !== "",
    gcTime: 0,
  });
  const next = !isError && data?.game?.state.case === "match" ? data.game.state.value : undefined;
  const address = `/battleship/${rematchGameId}`;

  if (!isPlayer(match)) return next && <MainLink to={address}>Watch the rematch</MainLink>;
  if (next && isPlayer(next)) return <MainLink to={address}>Go to the rematch</MainLink>;
  if (friendHasLeft(match) || !match.second?.seated) {
    return <MainLink to="/battleship#play">New match</MainLink>;
  }
  return (
    <Button
      variant="primary"
      icon={RotateCcw}
      busy={isLoading || starting !== undefined}
      onClick={() => start(gameId)}
    >
      Rematch
    </Button>
  );
}

function NextStep(props: MatchProps) {
  const { match } = props;
  if (match.joinable) return <Join {...props} />;
  if (match.phase === Match_Phase.OVER) return <AfterMatch {...props} />;
  return isPlayer(match) && match.second?.seated ? <Resign {...props} /> : null;
}

/** Whose turn it is and what just happened. It keeps room for both shots, so boards stay put. */
export function MatchBanner(props: MatchProps) {
  const { text, tone } = standingOf(props.match);
  return (
    <div
      className={clsx(
        "grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 rounded-2xl px-4 py-3 transition-colors sm:px-6",
        TONES[tone],
      )}
    >
      <div
        role="status"
        aria-label="Match"
        className="col-span-full row-span-2 row-start-1 grid grid-cols-subgrid grid-rows-subgrid items-center"
      >
        <p className="text-lg font-semibold">{text}</p>
        <p className="row-start-2 text-sm max-sm:col-span-full max-sm:min-h-10">
          {newsOf(props.match)}
        </p>
      </div>
      <div className="col-start-2 row-start-1 sm:row-end-3">
        <NextStep {...props} />
      </div>
    </div>
  );
}
