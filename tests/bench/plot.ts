import { figure } from "./table.ts";

interface Panel {
  title: string;
  bars: [label: string, value: number][];
}

const LABEL_WIDTH = 160;
const PANEL_WIDTH = 300;
const LONGEST_BAR = 240;
const ROW_HEIGHT = 28;
const TOP = 44;

/** Horizontal bar charts side by side, as SVG. Every panel has the same labels. */
export function plot(panels: Panel[]): string {
  const labels = panels[0]!.bars.map(([label]) => label);
  const width = LABEL_WIDTH + panels.length * PANEL_WIDTH;
  const height = TOP + labels.length * ROW_HEIGHT + 8;
  const top = (row: number) => TOP + row * ROW_HEIGHT;

  const draw = ({ title, bars }: Panel, index: number) => {
    const left = LABEL_WIDTH + index * PANEL_WIDTH;
    const scale = LONGEST_BAR / Math.max(...bars.map(([, value]) => value));
    return [
      `<text x="${left}" y="28" font-weight="600">${title}</text>`,
      ...bars.flatMap(([label, value], row) => {
        const length = Math.max(1, Math.round(value * scale));
        const colour = label.startsWith("Gridworks") ? "#4f46e5" : "#94a3b8";
        return [
          `<rect x="${left}" y="${top(row)}" width="${length}" height="18" fill="${colour}"/>`,
          `<text x="${left + length + 6}" y="${top(row) + 14}">${figure(value)}</text>`,
        ];
      }),
    ];
  };

  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"`,
    `  font-family="system-ui, sans-serif" font-size="13" fill="#0f172a">`,
    `<rect width="100%" height="100%" rx="8" fill="#fff"/>`,
    ...labels.map(
      (label, row) =>
        `<text x="${LABEL_WIDTH - 10}" y="${top(row) + 14}" text-anchor="end">${label}</text>`,
    ),
    ...panels.flatMap(draw),
    "</svg>\n",
  ].join("\n");
}
