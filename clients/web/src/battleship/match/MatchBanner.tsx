import clsx from "clsx";
import { Flag, LogIn, RotateCcw } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { gameClient } from "../../api/clients";
import { queueOf } from "../../games/useGame";
import { useGameAction } from "../../games/useGameAction";
import { Outage } from "../../games/waiting";
import { Match_Phase } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { Button, buttonClass } from "../../ui/Button";
import { ConfirmDialog } from "../../ui/Dialog";
import { TONES } from "../../ui/tone";
import { isPlayer, newsOf, standingOf, type MatchProps } from "./matchView";

function Join({ gameId }: MatchProps) {
  const joining = useGameAction(async () => {
    queueOf(gameId).observe((await gameClient.joinGame({ gameId })).game);
  });
  return (
    <>
      <Button
        variant="primary"
        icon={LogIn}
        busy={joining.isPending}
        onClick={() => joining.mutate()}
      >
        Join
      </Button>
      <Outage failure={joining.failureReason} />
    </>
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

function Rematch({ gameId, match }: MatchProps) {
  const navigate = useNavigate();
  const rematch = useGameAction(() => gameClient.rematchGame({ gameId }));
  return (
    <>
      <Button
        variant="primary"
        icon={RotateCcw}
        busy={rematch.isPending}
        onClick={() =>
          rematch.mutate(undefined, {
            onSuccess: ({ game }) => game && void navigate(`/battleship/${game.id}`),
          })
        }
      >
        {match.rematchGameId ? "Go to the rematch" : "Rematch"}
      </Button>
      <Outage failure={rematch.failureReason} />
    </>
  );
}

function NextStep(props: MatchProps) {
  const { match } = props;
  if (match.joinable) return <Join {...props} />;
  if (isPlayer(match)) {
    if (!match.second?.seated) return null;
    return match.phase === Match_Phase.OVER ? <Rematch {...props} /> : <Resign {...props} />;
  }
  if (!match.rematchGameId) return null;
  return (
    <Link to={`/battleship/${match.rematchGameId}`} className={buttonClass("primary")}>
      Watch the rematch
    </Link>
  );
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
