import { useEffect, useState } from "react";
import { gameClient } from "../api/clients";
import { keepOpen } from "../api/retry";
import type { Game } from "../gen/gridworks/game/v1/game_pb.js";
import { useOutage } from "../ui/outages";
import { useStore } from "../ui/store";
import { queueOf } from "./gameActions";
import type { Move, NewMove } from "./MoveQueue";

export interface LiveGame {
  /** As the service has it. Undefined until it has answered. */
  game: Game | undefined;
  /** The player's moves that `game` does not include yet, oldest first. */
  pending: readonly Move[];
  /** The same function for as long as the game is the same. */
  play: (move: NewMove) => void;
  /** What is being waited out. */
  failure: Error | undefined;
  /** The game was deleted, or never was this player's to see. */
  missing: boolean;
}

/** Follows a game. Key the calling component by `gameId`. */
export function useGame(gameId: string): LiveGame {
  const queue = queueOf(gameId);
  const { game, pending } = useStore(queue.store);
  const [interruption, setInterruption] = useState<Error>();
  const [missing, setMissing] = useState(false);

  useEffect(
    () =>
      keepOpen({
        open: (signal) => gameClient.watchGame({ gameId }, { signal }),
        onMessage: (message) => {
          queue.observe(message.game);
          setInterruption(undefined);
        },
        onInterrupt: setInterruption,
        onRefusal: () => setMissing(true),
      }),
    [gameId, queue],
  );

  useOutage(game && interruption);

  return { game, pending, play: queue.play, failure: interruption, missing };
}
