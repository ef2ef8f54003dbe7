import { useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { outbox, useWaiting } from "../../api/actions";
import type { Action } from "../../api/Outbox";
import { queueOf, refreshGameLists } from "../../games/gameActions";
import { adoptedGames } from "../../games/useAdoption";
import type { Opponent } from "../../gen/gridworks/game/v1/battleship_pb.js";
import type { Game } from "../../gen/gridworks/game/v1/game_pb.js";

interface Answer {
  game?: Game;
}

interface NewMatch {
  requestId: string;
  opponent: Opponent;
  /** The time for each move. */
  limitSeconds?: number;
}

function takeIn({ game }: Answer): void {
  if (game) queueOf(game.id).observe(game);
  void refreshGameLists();
}

export const matchCreation = outbox.define("match.create", {
  lane: ({ requestId }: NewMatch) => requestId,
  async send({ requestId, opponent, limitSeconds }) {
    const moveTimeLimit = limitSeconds ? { seconds: BigInt(limitSeconds) } : undefined;
    const kind = { case: "match", value: { opponent, moveTimeLimit } } as const;
    return (await adoptedGames()).createGame({ requestId, kind });
  },
  onDone: takeIn,
  refusal: (reason) => `No match was started. ${reason}`,
});

export const joining = outbox.define("match.join", {
  lane: (gameId: string) => gameId,
  send: async (gameId) => (await adoptedGames()).joinGame({ gameId }),
  onDone: takeIn,
});

export const rematching = outbox.define("match.rematch", {
  lane: (gameId: string) => gameId,
  send: async (gameId) => (await adoptedGames()).rematchGame({ gameId }),
  onDone: takeIn,
});

/** Runs an action that makes a match, and goes there unless the player has gone elsewhere. */
export function useMatchStarter<Payload>(action: Action<Payload, Answer>) {
  const navigate = useNavigate();
  const [waiting] = useWaiting(action);
  // Lasts until the page is left, which is later than the answer.
  const [asked, setAsked] = useState<Payload>();
  const mounted = useRef(false);
  useEffect(() => {
    mounted.current = true;
    return () => void (mounted.current = false);
  }, []);
  const starting = asked ?? waiting?.payload;

  async function start(payload: Payload) {
    if (starting) return;
    setAsked(payload);
    const game = (await action.post(payload))?.game;
    if (game && mounted.current) await navigate(`/battleship/${game.id}`);
    else setAsked(undefined);
  }
  return { starting, start: (payload: Payload) => void start(payload) };
}
