import type { Locator } from "@playwright/test";

/** Records each new text of an element, or each new value of an attribute, so a flicker shows. */
export async function recordFrames(locator: Locator, attribute?: string) {
  const frames = await locator.evaluateHandle((element, name) => {
    const seen: string[] = [];
    const read = () => (name ? element.getAttribute(name) : element.textContent) ?? "";
    const initial = read();
    new MutationObserver(() => {
      if (read() !== (seen.at(-1) ?? initial)) seen.push(read());
    }).observe(element, { subtree: true, childList: true, characterData: true, attributes: true });
    return seen;
  }, attribute);
  return () => frames.jsonValue();
}
