import { CURRENCY_CODES } from "./currencies";

const NAMES = new Intl.DisplayNames("en", { type: "currency", fallback: "none" });

const option = (code: string) => (
  <option key={code} value={code}>
    {[code, /^[A-Z]{3}$/.test(code) && NAMES.of(code)].filter(Boolean).join(" · ")}
  </option>
);

const OFFERED = CURRENCY_CODES.map(option);

/** The currencies on offer, after any of `also` that are not. */
export function CurrencyOptions({ also }: { also: string[] }) {
  return (
    <>
      {[...new Set(also)].filter((code) => code && !CURRENCY_CODES.includes(code)).map(option)}
      {OFFERED}
    </>
  );
}
