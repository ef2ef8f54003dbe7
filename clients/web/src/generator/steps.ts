import type { Grid } from "../gen/gridworks/grid/v1/grid_pb.js";

/** How one digit of a code came about. */
export interface Step {
  row: number;
  column: number;
  character: string;
  count: number;
  divisor: number;
  digit: number;
}

export interface Steps {
  /** The two digits of the second in which the grid was made. */
  seconds: string;
  first: Step;
  second: Step;
}

/** A cell is one code point, which in JavaScript may be two string indices. */
export function cellsOf(grid: Pick<Grid, "rows">): string[][] {
  return grid.rows.map((row) => Array.from(row));
}

/** Retraces the service's working, to explain a code. The code itself is always the service's. */
export function stepsOf(grid: Pick<Grid, "rows" | "generateTime">): Steps {
  const cells = cellsOf(grid);
  const second = Number((grid.generateTime?.seconds ?? 0n) % 60n);
  const tens = Math.floor(second / 10);
  const units = second % 10;

  function step(row: number, column: number): Step {
    const character = cells[row]?.[column] ?? "";
    const count = cells.flat().filter((cell) => cell === character).length;
    const divisor = Math.ceil(count / 9);
    return { row, column, character, count, divisor, digit: Math.floor(count / divisor) };
  }

  return { seconds: `${tens}${units}`, first: step(tens, units), second: step(units, tens) };
}
