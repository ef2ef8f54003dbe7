import type { Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import { stepsOf, type Step } from "./steps";

function countText({ count, divisor, digit }: Step): string {
  return divisor === 1 ? String(count) : `${count} ÷ ${divisor} → ${digit}`;
}

const LINES: [string, (step: Step) => string][] = [
  ["Coordinate", ({ row, column }) => `[${row},${column}]`],
  ["Character", ({ character }) => character],
  ["Count", countText],
];

/** How a grid's code was worked out. */
export function CodeSteps({ grid }: { grid?: Grid }) {
  const steps = grid && stepsOf(grid);
  const heading = "h-7 font-normal text-muted";
  return (
    <table
      aria-label="Steps"
      className="w-full table-fixed text-left text-sm max-xs:text-xs xs:whitespace-nowrap"
    >
      <tbody>
        <tr>
          <th scope="row" className={`${heading} w-18 xs:w-22`}>
            Seconds
          </th>
          <td colSpan={2} className="font-mono">
            {steps?.seconds ?? "–"}
          </td>
        </tr>
        {LINES.map(([name, text]) => (
          <tr key={name}>
            <th scope="row" className={heading}>
              {name}
            </th>
            {[steps?.first, steps?.second].map((step, index) => (
              <td key={index} className="font-mono leading-4 xs:text-[0.8125rem]">
                {step ? text(step) : "–"}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
