import { useQuery } from "@tanstack/react-query";
import { useAccount } from "../api/account";
import { gameClient } from "../api/clients";
import { isIndefinite, messageOf } from "../api/errors";
import { toast } from "../ui/toasts";

async function adoptGames(): Promise<number> {
  try {
    return (await gameClient.adoptGames({})).adoptedCount;
  } catch (error) {
    if (isIndefinite(error)) throw error;
    toast(`The games you played as a guest were not moved. ${messageOf(error)}`, {
      tone: "danger",
    });
    return 0;
  }
}

/**
 * Moves a guest's games to the user who has signed in, once per page load. Look up no game until
 * `settled`, or the user would seem to have none and be given a new one.
 */
export function useAdoption(): { settled: boolean; failure: Error | null } {
  const { user, failure } = useAccount();
  const adoption = useQuery({
    queryKey: ["games", "adoption"],
    queryFn: adoptGames,
    enabled: Boolean(user),
    staleTime: Infinity,
  });
  return {
    settled: user === null || adoption.isSuccess,
    failure: user === undefined ? failure : adoption.failureReason,
  };
}
