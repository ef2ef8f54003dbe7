import clsx from "clsx";
import type { Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import { cellsOf, stepsOf } from "./steps";

const INDICES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const BIAS_CELL = "bg-accent-soft font-bold text-accent";
const CODE_CELL = "bg-warning-soft font-bold text-warning ring-2 ring-warning ring-inset";
const AXIS = "text-[max(0.625rem,2.2cqw)] font-normal text-muted";

interface GridViewProps {
  label: string;
  /** Without one, the cells are blank and the size is the same. */
  grid?: Grid;
  /** Marks the two cells that the code counts. */
  markCode?: boolean;
  /** Drains the colour from a grid that is not current. */
  stale?: boolean;
}

/** A grid as wide as its container. No character can change a cell's size. */
export function GridView({ label, grid, markCode = false, stale = false }: GridViewProps) {
  const cells = grid && cellsOf(grid);
  const steps = grid && markCode ? stepsOf(grid) : undefined;
  const codeCells = steps ? [steps.first, steps.second] : [];

  function cell(row: number, column: number) {
    const character = cells?.[row]?.[column];
    const isBias = character !== undefined && character === grid?.bias;
    const isCode = codeCells.some((step) => step.row === row && step.column === column);
    return (
      <td
        key={column}
        data-bias={isBias || undefined}
        data-code={isCode || undefined}
        className={clsx(
          "relative h-[8.7cqw] rounded-[1.5cqw] p-0 text-[max(0.8125rem,4cqw)]",
          isCode ? CODE_CELL : isBias ? BIAS_CELL : "bg-sunken",
        )}
      >
        <span className="absolute inset-0 flex items-center justify-center overflow-hidden leading-none">
          {character}
        </span>
      </td>
    );
  }

  return (
    <div className="@container">
      <table
        aria-label={label}
        dir="ltr"
        translate="no"
        className={clsx(
          "w-full table-fixed border-separate border-spacing-[0.7cqw] font-mono",
          stale && "text-muted grayscale",
        )}
      >
        <thead aria-hidden={!grid}>
          <tr>
            <th scope="col" className="w-[3.6cqw] p-0">
              <span className="sr-only">Row</span>
            </th>
            {INDICES.map((column) => (
              <th key={column} scope="col" className={clsx(AXIS, "text-center")}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody aria-hidden={!grid}>
          {INDICES.map((row) => (
            <tr key={row}>
              <th scope="row" className={clsx(AXIS, "p-0 text-left")}>
                {row}
              </th>
              {INDICES.map((column) => cell(row, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Says what the marked cells mean. */
export function GridLegend({ grid, markCode }: Pick<GridViewProps, "grid" | "markCode">) {
  const swatch = "size-3.5 rounded-sm";
  return (
    <p className="mt-2 flex h-5 items-center justify-center gap-5 text-xs text-muted">
      {grid?.bias && (
        <span className="flex items-center gap-1.5">
          <span className={clsx(swatch, "bg-accent-soft ring-1 ring-accent ring-inset")} />
          Bias
        </span>
      )}
      {markCode && (
        <span className="flex items-center gap-1.5">
          <span className={clsx(swatch, CODE_CELL)} />
          Counted for the code
        </span>
      )}
    </p>
  );
}
