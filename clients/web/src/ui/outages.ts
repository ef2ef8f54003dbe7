import { useEffect } from "react";
import { Store } from "./store";

/** What the page's streams are waiting out. The shell tells of it in one notice. */
export const outages = new Store<{ failures: readonly Error[] }>({ failures: [] });

export function useOutage(failure: Error | undefined): void {
  useEffect(() => {
    if (!failure) return;
    outages.update({ failures: [...outages.get().failures, failure] });
    return () =>
      outages.update({ failures: outages.get().failures.filter((it) => it !== failure) });
  }, [failure]);
}
