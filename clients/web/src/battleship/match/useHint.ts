import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { gameClient } from "../../api/clients";
import { answerOf } from "../../api/queryClient";
import { Match_Phase } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { remembered } from "../../ui/storage";
import { isAgainstComputer, shotsBy, type MatchProps } from "./matchView";

/** The Hint switch is remembered for each match, since one hint marks a match for good. */
export function useHint({ gameId, match }: MatchProps) {
  const memory = remembered("sessionStorage", `hint.${gameId}`);
  const [on, setOn] = useState(() => memory.read() !== null);
  const offered = match.phase === Match_Phase.PLAYING && isAgainstComputer(match);
  const hint = useQuery({
    queryKey: ["games", "hint", gameId, shotsBy(match, match.yourSeat).length],
    queryFn: ({ signal }) => gameClient.getHint({ gameId }, { signal }),
    enabled: offered && on,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });

  function turn(next: boolean) {
    memory.write(next ? "on" : null);
    setOn(next);
  }
  return { offered, on, turn, chances: offered && on ? answerOf(hint)?.probabilities : undefined };
}
