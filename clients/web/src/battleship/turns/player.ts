// Following someone's games takes a stream of the game service. Most guests only look at grids, so
// theirs is opened once they have a match, or have come to Battleship's pages in any tab.

import { useQuery } from "@tanstack/react-query";
import { useAccount } from "../../api/account";
import { gameClient } from "../../api/clients";
import { GameKind } from "../../gen/gridworks/game/v1/game_pb.js";
import { Store, useStore } from "../../ui/store";

const visitor = new Store({ plays: false });
const otherTabs = new BroadcastChannel("gridworks.battleship");
otherTabs.onmessage = () => visitor.update({ plays: true });

export function notePlayer(): void {
  visitor.update({ plays: true });
  otherTabs.postMessage(null);
}

/** Whether somebody may come to wait for the page's owner. */
export function useMayHaveTurns(hasOwner: boolean): boolean {
  const { user } = useAccount();
  const plays = useStore(visitor).plays || Boolean(user);
  const { data } = useQuery({
    queryKey: ["games", "newest match"],
    queryFn: ({ signal }) =>
      gameClient.listGames({ kind: GameKind.MATCH, pageSize: 1 }, { signal }),
    enabled: hasOwner && !plays,
    staleTime: Infinity,
  });
  return hasOwner && (plays || Boolean(data?.games.length));
}
