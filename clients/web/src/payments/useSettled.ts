import { useEffect, useState } from "react";

/** Long enough to skip the keystrokes within a word. */
export const SETTLE_MS = 250;

/** `text`, once it has stopped changing. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
