export interface Row {
  measure: string;
  gridworks: string;
  against?: string;
  ratio?: string;
  target?: string;
  met?: boolean;
}

type Target = { atMost: number } | { atLeast: number };

/** Three significant digits, or a whole number. */
export const figure = (value: number) =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);

/** Our figure as a ratio of another from the same run. */
export function compare(
  measure: string,
  unit: string,
  ours: number,
  [name, theirs]: [string, number],
  target?: Target,
): Row {
  const ratio = ours / theirs;
  return {
    measure,
    gridworks: `${figure(ours)} ${unit}`,
    against: `${name}: ${figure(theirs)} ${unit}`,
    ratio: ratio.toFixed(2),
    ...(target &&
      ("atMost" in target
        ? { target: `≤ ${target.atMost}`, met: ratio <= target.atMost }
        : { target: `≥ ${target.atLeast}`, met: ratio >= target.atLeast })),
  };
}

/** A count that should be zero. */
export const none = (measure: string, count: number, against?: string): Row => ({
  measure,
  gridworks: `${count}`,
  against,
  target: "0",
  met: count === 0,
});

/** In Markdown, with aligned columns. */
export function formatTable(rows: Row[]): string {
  const header = ["Measure", "Gridworks", "Against", "Ratio", "Target", "Met"];
  const body = rows.map(({ measure, gridworks, against = "", ratio = "", target = "", met }) => [
    ...[measure, gridworks, against, ratio, target],
    met === undefined ? "" : met ? "yes" : "**no**",
  ]);
  const widths = header.map((_, i) => Math.max(...[header, ...body].map((row) => row[i]!.length)));
  return [header, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i]!)).join(" | ")} |`)
    .join("\n");
}
