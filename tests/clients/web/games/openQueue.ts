import { Outbox } from "../../../../clients/web/src/api/Outbox";
import { moveQueues } from "../../../../clients/web/src/games/MoveQueue";

/** The queue of the game "game", as a guest's page has it just after loading. */
export function openQueue(send, report: (text: string) => void) {
  const outbox = new Outbox(report);
  const queueOf = moveQueues(outbox, send);
  outbox.open({ guest: "guest" });
  return queueOf("game");
}
