import table from "../../../../services/payments/rules/currencies.json";

export interface Currency {
  code: string;
  decimals: number;
}

/** The payments service's own table. The browser's idea of a currency's decimals may differ. */
const DECIMALS: Record<string, number | undefined> = table;

export const DEFAULT_CURRENCY = "USD";
export const CURRENCY_CODES = Object.keys(table).sort();

/** A newer service may know codes that this page does not. They get the most common decimals. */
export function currencyOf(code: string): Currency {
  return { code, decimals: DECIMALS[code] ?? 2 };
}
