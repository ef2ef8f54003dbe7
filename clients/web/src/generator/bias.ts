/** They only choose between a symbol's text and emoji looks, and keyboards add them unseen. */
const PRESENTATION_SELECTORS = /\uFE0E|\uFE0F/g;

export type BiasReading = { bias: string } | { problem: string };

/** What was added to a box that held `before`: a new character replaces the old one. */
function addition(before: string, after: string): string {
  if (before === "" || after === before) return after;
  if (after.startsWith(before)) return after.slice(before.length);
  return after.endsWith(before) ? after.slice(0, -before.length) : after;
}

/**
 * Reads the bias box after an edit. This settles only how many characters were given: which ones
 * may be a bias is for the service to say.
 */
export function readBias(before: string, after: string): BiasReading {
  if (after === "") return { bias: "" };
  const text = addition(before, after).replace(PRESENTATION_SELECTORS, "").trim().normalize("NFC");
  if (text === "" || !text.isWellFormed()) {
    return { problem: "Type a letter, a digit, a punctuation mark or a symbol." };
  }
  if (Array.from(text).length === 1) return { bias: text };

  const [first] = new Intl.Segmenter().segment(text);
  return first?.segment === text
    ? { problem: "That symbol is several characters joined, and a cell holds only one." }
    : { problem: "A bias is a single character." };
}
