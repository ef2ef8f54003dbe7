import { useEffect, useState } from "react";
import { gameClient } from "../api/clients";
import { keepOpen } from "../api/retry";
import type { Game } from "../gen/gridworks/game/v1/game_pb.js";
import { useStore } from "../ui/store";
import { toast } from "../ui/toasts";
import { MoveQueue, type Move, type NewMove } from "./MoveQueue";

/** Queues outlive pages, so that moves still arrive after the player has gone elsewhere. */
const queues = new Map<string, MoveQueue>();

export function queueOf(gameId: string): MoveQueue {
  const queue =
    queues.get(gameId) ??
    new MoveQueue({
      gameId,
      send: (request) => gameClient.playMove(request),
      onRefusal: (reason) => toast(reason, { tone: "danger" }),
    });
  queues.set(gameId, queue);
  return queue;
}

export interface LiveGame {
  /** As the service has it. Undefined until it has answered. */
  game: Game | undefined;
  /** The player's moves that `game` does not include yet, oldest first. */
  pending: Move[];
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
  const { game, pending, failure } = useStore(queue.store);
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

  return {
    game,
    pending: pending.map(({ move }) => move),
    play: queue.play,
    failure: failure ?? interruption,
    missing,
  };
}
