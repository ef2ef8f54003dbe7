import { gridClient } from "../api/clients";
import { useStore } from "../ui/store";
import { GridFeed, type FeedState } from "./GridFeed";

export const liveGrid = new GridFeed(gridClient);

export function useLiveGrid(): FeedState {
  return useStore(liveGrid.store);
}
