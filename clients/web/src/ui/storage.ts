/**
 * A text that the browser remembers. Storage may be blocked or full, and the page then works on
 * without it.
 */
export function remembered(area: "localStorage" | "sessionStorage", name: string) {
  const key = `gridworks.${name}`;
  return {
    read(): string | null {
      try {
        return window[area].getItem(key);
      } catch {
        return null;
      }
    },
    /** Null forgets it. */
    write(text: string | null): void {
      try {
        if (text === null) window[area].removeItem(key);
        else window[area].setItem(key, text);
      } catch {
        // Only a convenience is lost.
      }
    },
  };
}
