import { useQuery } from "@tanstack/react-query";
import { useEffect, type ComponentType } from "react";
import { gameClient } from "../api/clients";
import { GameKind, type Game } from "../gen/gridworks/game/v1/game_pb.js";
import { useAdoption } from "./useAdoption";
import { queueOf, useGame, type LiveGame } from "./useGame";
import { Loading, Outage } from "./waiting";

/** The request ids are fixed, so that two tabs that both find no game create the same one. */
const KINDS = {
  sequence: { kind: GameKind.SEQUENCE, requestId: "my-sequence" },
  markerBoard: { kind: GameKind.MARKER_BOARD, requestId: "my-marker-board" },
};

type Kind = keyof typeof KINDS;

async function findOrCreate(name: Kind): Promise<string> {
  const { kind, requestId } = KINDS[name];
  const { games } = await gameClient.listGames({ kind, pageSize: 1000 });
  // Merely opening the page as a guest makes a game, which must not hide the user's at sign-in.
  const game =
    games.find(({ version }) => version > 1) ??
    games[0] ??
    (await gameClient.createGame({ requestId, kind: { case: name, value: {} } })).game;
  if (!game) throw new Error("The service sent no game.");
  queueOf(game.id).observe(game);
  return game.id;
}

export interface PlayerProps extends Pick<LiveGame, "pending" | "play"> {
  game: Game;
}

interface FollowProps {
  gameId: string;
  onMissing: () => unknown;
  Player: ComponentType<PlayerProps>;
}

function Follow({ gameId, onMissing, Player }: FollowProps) {
  const { game, pending, play, failure, missing } = useGame(gameId);
  useEffect(() => {
    if (missing) onMissing();
  }, [missing, onMissing]);

  if (!game) return <Loading failure={failure} />;
  return (
    <>
      <Player game={game} pending={pending} play={play} />
      <Outage failure={failure} />
    </>
  );
}

/** Renders `Player` on the visitor's one game of a kind, which is created if there is none. */
export function MyGame({ kind, Player }: { kind: Kind; Player: ComponentType<PlayerProps> }) {
  const adoption = useAdoption();
  const { data, failureReason, refetch } = useQuery({
    queryKey: ["games", "mine", kind],
    queryFn: () => findOrCreate(kind),
    enabled: adoption.settled,
  });
  if (!data) return <Loading failure={adoption.failure ?? failureReason} />;
  return <Follow key={data} gameId={data} onMissing={refetch} Player={Player} />;
}
