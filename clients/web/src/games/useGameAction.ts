import { useMutation } from "@tanstack/react-query";
import { backoffMs } from "../api/backoff";
import { isIndefinite, messageOf } from "../api/errors";
import { toast } from "../ui/toasts";

/** A call that is not a move. It is repeated through an outage, so `call` must be safe to repeat. */
export function useGameAction<Result, Request = void>(call: (request: Request) => Promise<Result>) {
  return useMutation({
    mutationFn: call,
    retry: (_failures, error) => isIndefinite(error),
    retryDelay: backoffMs,
    onError: (error) => toast(messageOf(error), { tone: "danger" }),
  });
}
