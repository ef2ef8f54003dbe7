import { useEffect, useRef } from "react";
import { useAccount } from "../api/account";

/**
 * The websocket and every cache belong to whoever was signed in when the page loaded. When another
 * tab or the server changes that, a reload leaves nothing of theirs behind.
 */
export function useReloadOnAccountChange(): void {
  const { user } = useAccount();
  const identity = user === null ? "guest" : user?.githubId;
  const first = useRef(identity);
  useEffect(() => {
    first.current ??= identity;
    if (identity !== first.current) location.reload();
  }, [identity]);
}
