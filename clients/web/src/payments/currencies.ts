import table from "../../../../services/payments/rules/currencies.json";

export interface Currency {
  code: string;
  decimals: number;
}

/** The payments service's own table. The browser's idea of a currency's decimals may differ. */
const DECIMALS: Record<string, number | undefined> = table;

/** ISO 4217 has withdrawn these. The service still takes them, and stored payments may have them. */
const WITHDRAWN = ["ANG", "BGN", "CUC", "HRK", "SLL", "ZWL"];

export const DEFAULT_CURRENCY = "USD";
/** What a new payment can be in. */
export const CURRENCY_CODES = Object.keys(table)
  .filter((code) => !WITHDRAWN.includes(code))
  .sort();

/** A newer service may know codes that this page does not. They get the most common decimals. */
export function currencyOf(code: string): Currency {
  return { code, decimals: DECIMALS[code] ?? 2 };
}
