import { useQuery, useQueryClient } from "@tanstack/react-query";
// The package's main entry is empty in a production build. This one is not, so that the gateway's
// setting decides at run time.
import { ReactQueryDevtools } from "@tanstack/react-query-devtools/production";
import { useEffect } from "react";
import { liveFeed, useLiveGrid } from "../generator/liveGrid";

const GRID_STREAM_KEY = ["grid", "StreamGrids"];

/** A stream is no query, so its latest state is copied into the cache, for the devtools to list. */
function useGridStreamAsQuery(): void {
  const client = useQueryClient();
  const feed = useLiveGrid();
  useQuery({
    queryKey: GRID_STREAM_KEY,
    queryFn: () => liveFeed().store.get(),
    staleTime: Infinity,
  });
  useEffect(() => void client.setQueryData(GRID_STREAM_KEY, feed), [client, feed]);
}

export default function Devtools() {
  useGridStreamAsQuery();
  return <ReactQueryDevtools />;
}
