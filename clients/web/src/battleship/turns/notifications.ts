import { useEffect } from "react";
import { remembered } from "../../ui/storage";

const setting = remembered("localStorage", "turn-notifications");

/** Browsers have neither over plain HTTP, except on their own machine. */
export const canNotify = () => "Notification" in window && "locks" in navigator;

export const wantsNotifications = () =>
  canNotify() && Notification.permission === "granted" && setting.read() !== null;

export const stopNotifications = () => setting.write(null);

/** Asks the browser's leave. Throws an error that says why, if there can be none. */
export async function startNotifications(): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error(
      "Your browser did not allow notifications. Allow them in its settings for this site.",
    );
  }
  try {
    new Notification("Notifications are on", { body: "Keep a tab of Gridworks open to get them." });
  } catch (cause) {
    // As Chrome on Android does, though it has just given its permission.
    throw new Error("This browser does not let a page show notifications.", { cause });
  }
  setting.write("on");
}

/** Takes a lock that all tabs see, unless another has it, and holds it until `signal` aborts. */
export function claim(name: string, signal: AbortSignal, mode?: LockMode): Promise<boolean> {
  return new Promise((resolve) => {
    void navigator.locks.request(name, { mode, ifAvailable: true }, async (lock) => {
      resolve(lock !== null);
      if (!lock || signal.aborted) return;
      await new Promise((release) => signal.addEventListener("abort", release));
    });
  });
}

const viewLock = (gameId: string) => `gridworks.viewing.${gameId}`;

/** Whether the visitor is looking at this match, in any tab. */
export async function isInView(gameId: string): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name === viewLock(gameId));
}

/** Keeps all tabs from notifying of a match while the visitor is looking at it in this one. */
export function useInView(gameId: string): void {
  useEffect(() => {
    let viewing = new AbortController();
    const mounted = new AbortController();
    function check() {
      viewing.abort();
      viewing = new AbortController();
      if (wantsNotifications() && !document.hidden && document.hasFocus()) {
        void claim(viewLock(gameId), viewing.signal, "shared");
      }
    }
    check();
    for (const type of ["focus", "blur", "visibilitychange"]) {
      window.addEventListener(type, check, { signal: mounted.signal });
    }
    return () => {
      mounted.abort();
      viewing.abort();
    };
  }, [gameId]);
}
