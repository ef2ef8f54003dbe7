/** They only choose between a symbol's text and emoji looks, and keyboards add them unseen. */
const PRESENTATION_SELECTORS = /\uFE0E|\uFE0F/g;

/** The service's rule. It has the last word, as its Unicode may be older than the browser's. */
const VISIBLE = /^(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{N}\p{P}\p{S}]/u;

export type BiasReading = { bias: string } | { problem: string };

/** What was added to a box that held `before`: a new character replaces the old one. */
function addition(before: string, after: string): string {
  if (before === "" || after === before) return after;
  if (after.startsWith(before)) return after.slice(before.length);
  return after.endsWith(before) ? after.slice(0, -before.length) : after;
}

/** Reads the bias box after an edit. */
export function readBias(before: string, after: string): BiasReading {
  if (after === "") return { bias: "" };
  const text = addition(before, after).replace(PRESENTATION_SELECTORS, "").trim().normalize("NFC");
  if (!VISIBLE.test(text)) {
    return { problem: "Type a letter, a digit, a punctuation mark or a symbol." };
  }
  if (Array.from(text).length === 1) return { bias: text };

  const [first] = new Intl.Segmenter().segment(text);
  return first?.segment === text
    ? { problem: "That symbol is several characters joined, and a cell holds only one." }
    : { problem: "A bias is a single character." };
}
