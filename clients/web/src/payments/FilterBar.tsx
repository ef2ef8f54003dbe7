import clsx from "clsx";
import type { ChangeEvent } from "react";
import { Button } from "../ui/Button";
import { SelectField, TextField } from "../ui/Field";
import { CurrencyOptions } from "./CurrencyOptions";
import { LAST_DAY, periodsAround, today } from "./days";
import {
  isFiltered,
  NO_FILTERS,
  ORDERS,
  problemsWith,
  REQUEST_FIELDS,
  type Filters,
} from "./filters";
import { problemsFrom } from "./refusals";
import type { FilterControls } from "./useFilters";

/** No name is longer. */
const MAX_QUERY_LENGTH = 200;
/** The largest amount, with its separators and its currency. */
const MAX_AMOUNT_LENGTH = 30;

interface FilterBarProps {
  controls: FilterControls;
  /** The service's answer to the applied filters. The field that it names is marked. */
  refusal: Error | null;
  /** Those of the matches, which may no longer be on offer. */
  currencies: string[];
}

function Periods({ controls: { typed, choose } }: Pick<FilterBarProps, "controls">) {
  return (
    <div className="col-span-full flex flex-wrap items-center gap-2">
      {Object.entries(periodsAround(today())).map(([label, range]) => {
        const isOn = range.from === typed.from && range.to === typed.to;
        return (
          <button
            key={label}
            type="button"
            aria-pressed={isOn}
            className={clsx(
              "min-h-9 rounded-full border px-3 text-sm font-medium",
              isOn ? "border-accent bg-accent-soft text-accent" : "border-line hover:bg-sunken",
            )}
            onClick={() => choose(isOn ? { from: "", to: "" } : range)}
          >
            {label}
          </button>
        );
      })}
      {isFiltered(typed) && (
        <Button
          variant="ghost"
          className="-my-0.5"
          onClick={() => choose({ ...NO_FILTERS, sort: typed.sort })}
        >
          Clear filters
        </Button>
      )}
    </div>
  );
}

export function FilterBar({ controls, refusal, currencies }: FilterBarProps) {
  const { typed, applied, type, choose } = controls;
  // Those of the applied filters, so that half an amount is no error while it is being typed.
  const problems = { ...problemsFrom(refusal, REQUEST_FIELDS), ...problemsWith(applied) };
  const field = (name: keyof Filters, set = type) => ({
    value: typed[name],
    error: problems[name],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      set({ [name]: event.target.value }),
  });
  const amount = {
    inputMode: "decimal",
    autoComplete: "off",
    maxLength: MAX_AMOUNT_LENGTH,
  } as const;
  return (
    <search className="grid gap-3 xs:grid-cols-2 md:grid-cols-4">
      <TextField
        label="Search"
        type="search"
        className="xs:col-span-2"
        placeholder="Name, amount or code"
        maxLength={MAX_QUERY_LENGTH}
        {...field("query")}
      />
      <TextField label="From" type="date" max={LAST_DAY} {...field("from")} />
      <TextField label="To" type="date" max={LAST_DAY} {...field("to")} />
      <TextField label="At least" placeholder="Any amount" {...amount} {...field("min")} />
      <TextField label="At most" placeholder="Any amount" {...amount} {...field("max")} />
      <SelectField label="Paid in" {...field("currency", choose)}>
        <option value="">Any currency</option>
        <CurrencyOptions also={[typed.currency, ...currencies]} />
      </SelectField>
      <SelectField label="Order" {...field("sort", choose)}>
        {Object.entries(ORDERS).map(([order, label]) => (
          <option key={order} value={order}>
            {label}
          </option>
        ))}
      </SelectField>
      <Periods controls={controls} />
    </search>
  );
}
