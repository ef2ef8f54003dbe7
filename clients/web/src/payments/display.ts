import { timestampDate, type Timestamp } from "@bufbuild/protobuf/wkt";
import { formatAmount } from "./amount";
import { currencyOf } from "./currencies";

/** Decides how amounts and times are read and shown. */
export const LOCALE = navigator.language;

const TIME = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "medium" });

export function showMoney(money: { amount: string; currencyCode: string }): string {
  return formatAmount(money.amount, currencyOf(money.currencyCode), LOCALE);
}

export function showTime(time: Timestamp | undefined): string {
  return time ? TIME.format(timestampDate(time)) : "";
}
