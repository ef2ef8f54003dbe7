import { useInfiniteQuery } from "@tanstack/react-query";
import { gameClient } from "../../api/clients";
import { LISTS_KEY } from "../../games/gameActions";
import { useAdoption } from "../../games/useAdoption";
import { GameKind } from "../../gen/gridworks/game/v1/game_pb.js";

const PAGE_SIZE = 20;
/** The service has no stream for lists. A hidden tab does not ask. */
const REFRESH_MS = 5000;

export type Matches = ReturnType<typeof useMatches>;

/** The visitor's matches, newest first, kept fresh. */
export function useMatches() {
  const adoption = useAdoption();
  const list = useInfiniteQuery({
    queryKey: [...LISTS_KEY, "match"],
    queryFn: ({ pageParam: pageToken, signal }) =>
      gameClient.listGames({ kind: GameKind.MATCH, pageSize: PAGE_SIZE, pageToken }, { signal }),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextPageToken || undefined,
    enabled: adoption.settled,
    refetchInterval: REFRESH_MS,
  });
  return {
    games: list.data?.pages.flatMap((page) => page.games),
    failure: adoption.failure ?? list.failureReason,
    loadMore: list.hasNextPage ? () => void list.fetchNextPage() : undefined,
    loadingMore: list.isFetchingNextPage,
  };
}
