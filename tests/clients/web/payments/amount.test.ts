import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  editableAmount,
  formatAmount,
  readAmount,
} from "../../../../clients/web/src/payments/amount";
import { currencyOf } from "../../../../clients/web/src/payments/currencies";

test.each([
  ["12.50", "USD", "en-US", "12.50"],
  ["12,50", "USD", "en-US", "12.50"],
  ["12.5", "EUR", "de-DE", "12.50"],
  ["1 234,50", "EUR", "fr-FR", "1234.50"],
  ["1\u202f234,50\u00a0€", "EUR", "fr-FR", "1234.50"],
  ["1,234.50", "USD", "de-DE", "1234.50"],
  ["1.234,50", "USD", "en-US", "1234.50"],
  ["1’234.50", "CHF", "de-CH", "1234.50"],
  ["12,34,567.89", "INR", "en-IN", "1234567.89"],
  ["1,234", "USD", "en-US", "1234.00"],
  ["1.234", "EUR", "de-DE", "1234.00"],
  ["1.234.567", "USD", "en-US", "1234567.00"],
  ["1.234", "KWD", "en-US", "1.234"],
  ["0,125", "KWD", "en-US", "0.125"],
  ["  12 , 50 ", "EUR", "pt-PT", "12.50"],
  ["$1,200", "USD", "en-US", "1200.00"],
  ["usd 5", "USD", "en-US", "5.00"],
  ["¥1,200", "JPY", "ja-JP", "1200"],
  ["￥1,200", "JPY", "en-US", "1200"],
  ["1,200円", "JPY", "ja-JP", "1200"],
  ["$12.50 USD", "USD", "en-US", "12.50"],
  ["Usd $12.50", "USD", "en-US", "12.50"],
  ["US$ 12.50", "USD", "de-DE", "12.50"],
  ["12,50 $ US", "USD", "fr-CA", "12.50"],
  ["12,- €", "EUR", "de-DE", "12.00"],
  ["€ 1.200,–", "EUR", "nl-NL", "1200.00"],
  ["Fr. 12.–", "CHF", "de-CH", "12.00"],
  ["+.5", "USD", "en-US", "0.50"],
  ["007.", "USD", "en-US", "7.00"],
  ["100.00", "JPY", "en-US", "100"],
  ["１２．５", "USD", "ja-JP", "12.50"],
  ["١٬٢٣٤٫٥", "EGP", "ar-EG", "1234.50"],
  ["999999999999.9999", "CLF", "en-US", "999999999999.9999"],
])("%j in %s and %s is %s", (typed, code, locale, amount) => {
  expect(readAmount(typed, currencyOf(code), locale)).toEqual({ amount });
});

test.each([
  ["1.234", "USD", "en-US", "two ways"],
  ["1.500", "USD", "en-US", "two ways"],
  ["1,234", "EUR", "de-DE", "two ways"],
  ["1.234", "EUR", "fr-FR", "two ways"],
  ["1,234", "KWD", "en-US", "two ways"],
  ["12 50", "USD", "en-US", "two ways"],
  ["1,23,4", "USD", "en-US", "two ways"],
  ["1.2,3", "USD", "en-US", "two ways"],
  ["1,234 567", "USD", "en-US", "two ways"],
  ["", "USD", "en-US", "Enter an amount"],
  ["0,00", "USD", "en-US", "more than zero"],
  ["-5", "USD", "en-US", "more than zero"],
  ["1e3", "USD", "en-US", "in digits"],
  ["NaN", "USD", "en-US", "in digits"],
  ["1²", "USD", "en-US", "in digits"],
  [".", "USD", "en-US", "in digits"],
  ["€5", "USD", "en-US", "in USD"],
  ["CA$5", "USD", "en-US", "in USD"],
  ["$5 CAD", "USD", "en-US", "in USD"],
  ["12-", "EUR", "de-DE", "in digits"],
  ["0.125", "USD", "en-US", "only 2 decimals"],
  ["1.5", "JPY", "en-US", "no decimals"],
  ["1000000000000", "USD", "en-US", "12 whole digits"],
])("%j in %s and %s is refused: %s", (typed, code, locale, reason) => {
  expect(readAmount(typed, currencyOf(code), locale)).toEqual({
    problem: expect.stringContaining(reason),
  });
});

test("a total beyond a float's precision is shown to the last digit", () => {
  expect(formatAmount("90071992547409931.01", currencyOf("USD"), "en-US")).toBe(
    "USD\u00a090,071,992,547,409,931.01",
  );
});

test("an amount as the page shows it, or offers it for editing, reads back the same", () => {
  const locales = [
    "en-US",
    "de-DE",
    "fr-FR",
    "pt-PT",
    "es-ES",
    "de-CH",
    "en-IN",
    "ar-EG",
    "fa-IR",
    "bn-BD",
    "he-IL",
    "sv-SE",
    "ja-JP",
  ];
  const property = fc.property(
    fc.constantFrom(...locales),
    fc.constantFrom("USD", "JPY", "KWD", "CLF").map(currencyOf),
    fc.stringMatching(/^[1-9]\d{0,11}$/),
    fc.stringMatching(/^\d{4}$/),
    (locale, currency, whole, digits) => {
      const amount = currency.decimals ? `${whole}.${digits.slice(0, currency.decimals)}` : whole;
      for (const text of [formatAmount(amount, currency, locale), editableAmount(amount, locale)]) {
        expect(readAmount(text, currency, locale)).toEqual({ amount });
      }
    },
  );
  fc.assert(property, { seed: 4217, numRuns: 1000 });
});
