import { QueryClient } from "@tanstack/react-query";
import { backoffMs } from "./backoff";
import { isIndefinite } from "./errors";

/** Queries outlast any outage; meanwhile their `failureReason` says what they are waiting for. */
export const queryClient = new QueryClient({
  defaultOptions: {
    // A browser that is "offline" still reaches a server on the same machine.
    queries: {
      networkMode: "always",
      retry: (_failures, error) => isIndefinite(error),
      retryDelay: backoffMs,
    },
    mutations: { networkMode: "always" },
  },
});
