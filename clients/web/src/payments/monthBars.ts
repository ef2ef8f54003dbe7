import type { MonthTotals } from "../gen/gridworks/payments/v1/payments_pb.js";
import { addMonths, inUtc } from "./days";

/** A longer stretch with no payments is cut short, so that one mistyped year costs little room. */
const MAX_EMPTY_MONTHS = 11;

export interface Bar {
  month: string;
  /** Absent for a month with nothing in this currency. */
  amount?: string;
  /** From 0 to 1, where 1 is the highest bar. */
  height: number;
}

/** One currency's bars. Every currency gets the same months, so that their charts line up. */
export function barsOf(months: MonthTotals[], currencyCode: string): Bar[] {
  const bars = months.flatMap(({ month, totals }, index) => {
    const amount = totals.find((total) => total.currencyCode === currencyCode)?.amount;
    const run: Omit<Bar, "height">[] = [{ month, amount }];
    const next = months[index + 1]?.month ?? month;
    while (run.length <= MAX_EMPTY_MONTHS && inUtc(addMonths(month, run.length)) < inUtc(next)) {
      run.push({ month: addMonths(month, run.length) });
    }
    return run;
  });
  const highest = bars.reduce((most, { amount = 0 }) => Math.max(most, Number(amount)), 0);
  return bars.map((bar) => ({ ...bar, height: bar.amount ? Number(bar.amount) / highest : 0 }));
}
