import { gridClient } from "../api/clients";
import { Store, useStore } from "../ui/store";
import type { Feed, FeedState } from "./Feed";
import { GridFeed } from "./GridFeed";

export const privateFeed = new GridFeed(gridClient);

/** A tab runs one feed at a time, so a room's members cost no private grids. */
const current = new Store<{ feed: Feed }>({ feed: privateFeed });
let stop: (() => void) | undefined;

/** The feed whose grid is on screen, and goes into a payment. */
export const liveFeed = (): Feed => current.get().feed;

export function switchFeed(feed: Feed): void {
  if (stop && feed === liveFeed()) return;
  stop?.();
  stop = feed.start();
  current.update({ feed });
}

export function useLiveGrid(): FeedState {
  return useStore(useStore(current).feed.store);
}
