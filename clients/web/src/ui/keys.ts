import { useEffect, useEffectEvent } from "react";

/** Not radio buttons, which keep the focus after a click, and still have the up and down arrows. */
const TAKES_KEYS = "input:not([type=radio]), textarea, select, dialog";

/**
 * Offers `handle` the keys that are pressed anywhere on the page, except in a field or a dialog, or
 * as part of a shortcut. It returns whether the key was one of its own.
 */
export function usePageKeys(handle: (key: string) => boolean): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { altKey, ctrlKey, metaKey, defaultPrevented, target, key } = event;
    if (altKey || ctrlKey || metaKey || defaultPrevented) return;
    if (target instanceof Element && target.closest(TAKES_KEYS)) return;
    if (handle(key)) event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
