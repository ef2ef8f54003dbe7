import { useEffect } from "react";

/** Keeps the screen on. A browser takes the lock back whenever the tab is hidden. */
export function useWakeLock(): void {
  useEffect(() => {
    const mounted = new AbortController();
    const { signal } = mounted;
    async function acquire() {
      try {
        const lock = await navigator.wakeLock.request();
        if (signal.aborted) await lock.release();
        else signal.addEventListener("abort", () => void lock.release());
      } catch {
        // A hidden tab, a page over plain HTTP and a device low on power get none.
      }
    }
    void acquire();
    document.addEventListener("visibilitychange", () => void acquire(), { signal });
    return () => mounted.abort();
  }, []);
}
