import { useQuery } from "@tanstack/react-query";
import { callGateway } from "./http";
import { queryClient } from "./queryClient";

export interface User {
  login: string;
  /** May be empty. */
  name: string;
  githubId: string;
}

export interface Account {
  /** Null for a guest. Undefined while unknown, which must never be taken for signed out. */
  user: User | null | undefined;
  /** Why the account could not be read just now. */
  failure: Error | null;
}

const queryKey = ["account"];

export function useAccount(): Account {
  const { data, failureReason } = useQuery({
    queryKey,
    queryFn: () => callGateway<{ user: User | null }>("GET", "/auth/me"),
    // Only another tab can change the account unannounced, so ask when this one is back in view.
    staleTime: Infinity,
    refetchOnWindowFocus: "always",
  });
  return { user: data?.user, failure: failureReason };
}

export function recheckAccount(): void {
  void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
}

/** The login page, which leads on to `returnTo`. */
export function loginPath(returnTo: string): string {
  return `/login?${new URLSearchParams({ return_to: returnTo }).toString()}`;
}
