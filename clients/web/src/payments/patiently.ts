import { waitingFor } from "../api/errors";
import { untilDefinite } from "../api/retry";
import { toast } from "../ui/toasts";

/** Like `untilDefinite`, for an action with no room of its own to say that it is waiting. */
export function patiently<T>(send: () => Promise<T>): Promise<T> {
  let told = false;
  return untilDefinite(send, {
    onRetry: (error) => {
      if (told) return;
      told = true;
      toast(`Waiting for ${waitingFor(error)}. This will go through by itself.`, {
        tone: "warning",
      });
    },
  });
}
