import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { gameClient } from "../../api/clients";
import { answerOf } from "../../api/queryClient";
import { Match_Phase, Seat } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { cellName } from "../cells";
import { Switch } from "../Switch";
import {
  isAgainstComputer,
  isPlayer,
  otherSeat,
  pegsOf,
  sideOf,
  type MatchProps,
} from "./matchView";
import { Waters } from "./Waters";

function bestShot(chances: number[]): string {
  const best = Math.max(...chances);
  return `Best shot: ${cellName(chances.indexOf(best))}, with a ${Math.round(100 * best)}% chance.`;
}

function EnemyWaters({ gameId, match, pending, play }: MatchProps) {
  const side = sideOf(match, otherSeat(match.yourSeat));
  const playing = match.phase === Match_Phase.PLAYING;
  const aimed = pending.flatMap((move) => (move.case === "fire" ? move.value.cell : []));

  const [hinting, setHinting] = useState(false);
  const hintable = playing && isAgainstComputer(match);
  const hint = useQuery({
    queryKey: ["games", "hint", gameId, side?.shots.length],
    queryFn: ({ signal }) => gameClient.getHint({ gameId }, { signal }),
    enabled: hintable && hinting,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
  const chances = hintable && hinting ? answerOf(hint)?.probabilities : undefined;

  // An objection is shown until the next shot by either player.
  const shotCount = (match.first?.shots.length ?? 0) + (match.second?.shots.length ?? 0);
  const [objection, setObjection] = useState({ text: "", shotCount: -1 });

  function fire(cell: number) {
    // The computer answers within the move, so shots at it may queue up. A friend needs a turn.
    const myTurn =
      match.turn === match.yourSeat && (isAgainstComputer(match) || aimed.length === 0);
    if (pegsOf(side, aimed)[cell] !== "empty") {
      setObjection({ text: `You have already fired at ${cellName(cell)}.`, shotCount });
    } else if (myTurn) {
      play({ case: "fire", value: { cell: cellName(cell) } });
    } else {
      setObjection({ text: "It is not your turn yet.", shotCount });
    }
  }

  return (
    <Waters
      title="Enemy waters"
      side={side}
      aimed={aimed}
      chances={chances}
      onFire={playing ? fire : undefined}
      aside={hintable && <Switch label="Hint" on={hinting} onChange={setHinting} />}
      note={
        playing && objection.shotCount === shotCount ? objection.text : chances && bestShot(chances)
      }
    />
  );
}

/** Both boards, as a player or a spectator sees them. */
export function Battle(props: MatchProps) {
  const { match } = props;
  return (
    <div className="grid gap-4 sm:gap-6 md:grid-cols-2">
      {isPlayer(match) ? (
        <>
          <EnemyWaters {...props} />
          <Waters title="Your waters" side={sideOf(match, match.yourSeat)} />
        </>
      ) : (
        <>
          <Waters title="Player 1’s waters" side={sideOf(match, Seat.FIRST)} />
          <Waters title="Player 2’s waters" side={sideOf(match, Seat.SECOND)} />
        </>
      )}
    </div>
  );
}
