// A tab is in a room from opening its page until it goes back to the private grid. Other pages in
// between, a reload and a sign-in leave it there.

import { roomGridClient } from "../api/clients";
import { liveFeed, privateFeed, switchFeed } from "../generator/liveGrid";
import { RoomFeed, savedRoom } from "./RoomFeed";

export const roomPath = (id: string) => `/room/${encodeURIComponent(id)}`;
export const roomLink = (id: string) => location.origin + roomPath(id);

export function enterRoom(id: string): void {
  if (liveFeed().store.get().room?.id !== id) switchFeed(new RoomFeed(roomGridClient, id));
}

export function leaveRoom(): void {
  switchFeed(privateFeed);
  savedRoom.write({});
}

/** Starts the grid that this tab had last. */
export function startLiveGrid(): void {
  const { roomId } = savedRoom.read();
  if (roomId) enterRoom(roomId);
  else switchFeed(privateFeed);
}
