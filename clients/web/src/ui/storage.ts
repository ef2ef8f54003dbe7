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
    write(text: string): void {
      try {
        window[area].setItem(key, text);
      } catch {
        // Only a convenience is lost.
      }
    },
  };
}
