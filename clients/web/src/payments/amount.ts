// Amounts are decimal strings from the keyboard to the wire and back, and never numbers.

import type { Currency } from "./currencies";

const MAX_WHOLE_DIGITS = 12;
/** Digits in groups of three, or of two before the last three as in India. "_" is the separator. */
const GROUPED = /^([1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d{2})+_\d{3})$/;
/** The zero of each set of digits that keyboards type: Arabic, Persian, Devanagari and so on. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xf20, 0x1040, 0xff10];

export type AmountReading = { amount: string } | { problem: string };
type Digits = { whole: string; fraction: string } | { problem: string };

function partOf(format: Intl.NumberFormat, type: Intl.NumberFormatPartTypes): string {
  return format.formatToParts(1234567.5).find((part) => part.type === type)?.value ?? "";
}

/** Folds other scripts' digits and marks into ASCII, and drops invisible direction marks. */
function toAscii(text: string): string {
  return text
    .replace(/\p{Nd}/gu, (digit) => {
      const point = digit.codePointAt(0) ?? 0;
      const zero = ZEROS.find((candidate) => point >= candidate && point <= candidate + 9);
      return zero === undefined ? digit : String(point - zero);
    })
    .replace(/\p{Sc}/gu, (symbol) => symbol.normalize("NFKC"))
    .replace(/\p{Cf}/gu, "")
    .replace(/\s/g, " ")
    .replace(/[٫．。]/g, ".")
    .replace(/[٬，]/g, ",");
}

function marksOf(locale: string) {
  const format = new Intl.NumberFormat(locale);
  return { decimal: toAscii(partOf(format, "decimal")), group: toAscii(partOf(format, "group")) };
}

/** What is written for a currency at home, and is not its symbol in any locale. */
const LOCAL_SIGNS: Record<string, string[] | undefined> = {
  CHF: ["SFr.", "Fr.", "Fr"],
  CNY: ["元", "RMB"],
  INR: ["Rs.", "Rs"],
  JPY: ["円"],
  KRW: ["원"],
};

/** The currency's code and symbols in lower case, the longest first. */
function signsOf({ code }: Currency, locale: string): string[] {
  const symbols = [locale, "en"].flatMap((language) =>
    (["symbol", "narrowSymbol"] as const).map((currencyDisplay) => {
      const options = { style: "currency", currency: code, currencyDisplay } as const;
      return toAscii(partOf(new Intl.NumberFormat(language, options), "currency"));
    }),
  );
  // Such as "US$".
  const withCountry = symbols.map((symbol) => code.slice(0, 2) + symbol);
  return [code, ...symbols, ...withCountry, ...(LOCAL_SIGNS[code] ?? [])]
    .map((sign) => sign.toLowerCase())
    .sort((a, b) => b.length - a.length);
}

/** Drops the currency's own code and symbols from both ends, as in a pasted "$12.50 USD". */
function withoutCurrency(text: string, currency: Currency, locale: string): string {
  const signs = signsOf(currency, locale);
  let rest = text.toLowerCase();
  // An end may have a code and a symbol, as in "USD $5".
  for (let round = 0; round < 2; round++) {
    const before = signs.find((sign) => rest.startsWith(sign)) ?? "";
    rest = rest.slice(before.length).trim();
    const after = signs.find((sign) => rest.endsWith(sign)) ?? "";
    rest = rest.slice(0, rest.length - after.length).trim();
  }
  return rest;
}

function decimalsRule({ code, decimals }: Currency): string {
  return decimals === 0 ? `${code} has no decimals.` : `${code} has only ${decimals} decimals.`;
}

/**
 * Reads the likes of "1,234", whose one mark may stand for thousands or for decimals. The locale
 * decides, unless its reading is impossible in the currency, or makes a thousand times more of an
 * amount that is valid as it stands.
 */
function splitAmbiguous(text: string, currency: Currency, locale: string): Digits {
  const [whole = "", fraction = ""] = text.split(/[.,]/);
  const mark = text.charAt(whole.length);
  const { decimal, group } = marksOf(locale);
  const fitsAsDecimals = currency.decimals >= 3;
  if (mark === decimal && fitsAsDecimals) return { whole, fraction };
  if (mark === group && !fitsAsDecimals) return { whole: whole + fraction, fraction: "" };
  const remedy = fitsAsDecimals
    ? `Write ${whole}${fraction} or ${whole}${decimal}${fraction}.`
    : `Write ${whole}${fraction} if you mean thousands; ${decimalsRule(currency)}`;
  return { problem: `${text} could be read two ways. ${remedy}` };
}

/** Splits digits and marks at the decimal mark, and checks the grouping before it. */
function split(text: string, currency: Currency, locale: string): Digits {
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(text)) return splitAmbiguous(text, currency, locale);

  // The last mark is the decimal one, unless it occurs more than once.
  const last = Math.max(text.lastIndexOf("."), text.lastIndexOf(","));
  const hasDecimals = last >= 0 && text.indexOf(text.charAt(last)) === last;
  const whole = hasDecimals ? text.slice(0, last) : text;
  const fraction = hasDecimals ? text.slice(last + 1) : "";

  const separators = new Set(whole.match(/\D/g));
  const wellGrouped =
    separators.size === 0 || (separators.size === 1 && GROUPED.test(whole.replace(/\D/g, "_")));
  if (!wellGrouped || /\D/.test(fraction)) {
    const example = `1234${marksOf(locale).decimal}50`;
    return { problem: `These separators could be read two ways. Write it like ${example}.` };
  }
  return { whole: whole.replace(/\D/g, ""), fraction };
}

/** Turns what a person typed into the service's form, such as "1234.50". It never rounds. */
export function readAmount(typed: string, currency: Currency, locale: string): AmountReading {
  const text = withoutCurrency(toAscii(typed).trim(), currency, locale)
    .replace(/^\+\s*/, "")
    .replace(/[\s'’]+/g, " ")
    .replace(/ ?([.,]) ?/g, "$1")
    // A dash for the decimals, as in "12,-", means that there are none.
    .replace(/(?<=\d[.,])[-–—]{1,2}$/, "0");
  if (text === "") return { problem: "Enter an amount." };
  if (/^[-−–]/.test(text)) return { problem: "The amount must be more than zero." };
  if (!/^[\d., ]+$/.test(text) || !/\d/.test(text)) {
    return { problem: `Write the amount in digits, in ${currency.code}.` };
  }

  const digits = split(text, currency, locale);
  if ("problem" in digits) return digits;
  const whole = digits.whole.replace(/^0+/, "");
  const fraction = digits.fraction.replace(/0+$/, "");
  if (whole === "" && fraction === "") return { problem: "The amount must be more than zero." };
  if (fraction.length > currency.decimals) return { problem: decimalsRule(currency) };
  if (whole.length > MAX_WHOLE_DIGITS) {
    return { problem: `The amount can have at most ${MAX_WHOLE_DIGITS} whole digits.` };
  }
  const decimals = currency.decimals === 0 ? "" : `.${fraction.padEnd(currency.decimals, "0")}`;
  return { amount: (whole || "0") + decimals };
}

/** An amount for reading, with its currency's code. Intl formats a decimal string exactly. */
export function formatAmount(amount: string, currency: Currency, locale: string): string {
  return new Intl.NumberFormat(locale, {
    style: "currency",
    currency: currency.code,
    currencyDisplay: "code",
    minimumFractionDigits: currency.decimals,
    maximumFractionDigits: currency.decimals,
  }).format(amount as `${number}`);
}

/** An amount for editing, which `readAmount` reads back unchanged. */
export function editableAmount(amount: string, locale: string): string {
  return amount.replace(".", marksOf(locale).decimal);
}
