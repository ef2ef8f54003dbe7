import { timestampDate, type Timestamp } from "@bufbuild/protobuf/wkt";
import Papa from "papaparse";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";

/** A spreadsheet runs a cell that starts with one of these. An apostrophe before it makes it text. */
const FORMULA_START = /^[=+\-@\t\r]/;
/** Without it, a spreadsheet does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";

const iso = (time?: Timestamp) => time && timestampDate(time).toISOString();

const COLUMNS: Record<string, (payment: Payment) => string | undefined> = {
  name: ({ name }) => name,
  amount: ({ amount }) => amount,
  currency: ({ currencyCode }) => currencyCode,
  code: ({ grid }) => grid?.code,
  created: ({ createTime }) => iso(createTime),
  grid: ({ grid }) => grid?.rows.join(" "),
  grid_time: ({ grid }) => iso(grid?.generateTime),
  bias: ({ grid }) => grid?.bias,
  id: ({ id }) => id,
};

export function toCsv(payments: Payment[]): string {
  const rows = payments.map((payment) => Object.values(COLUMNS).map((column) => column(payment)));
  // Quoting every cell keeps a name whole in a spreadsheet that also splits at semicolons.
  const table = Papa.unparse([Object.keys(COLUMNS), ...rows], {
    escapeFormulae: FORMULA_START,
    quotes: true,
  });
  return `${BYTE_ORDER_MARK}${table}\r\n`;
}
