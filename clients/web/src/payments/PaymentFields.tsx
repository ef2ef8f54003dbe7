import { useState } from "react";
import { SelectField, TextField } from "../ui/Field";
import { editableAmount } from "./amount";
import { CURRENCY_CODES, currencyOf } from "./currencies";
import { LOCALE, showMoney } from "./display";
import { checkDraft, type Fields } from "./draft";

const CURRENCY_NAMES = new Intl.DisplayNames("en", { type: "currency", fallback: "none" });
const currencyOption = (code: string) => (
  <option key={code} value={code}>
    {[code, CURRENCY_NAMES.of(code)].filter(Boolean).join(" · ")}
  </option>
);
const CURRENCY_OPTIONS = CURRENCY_CODES.map(currencyOption);

/** The checked fields, or undefined after moving the focus to the first one that is wrong. */
export function fieldsToSubmit(form: HTMLFormElement, draft: Fields): Fields | undefined {
  const { fields, nameProblem } = checkDraft(draft);
  if (!fields)
    form.querySelector<HTMLElement>(`[name=${nameProblem ? "name" : "amount"}]`)?.focus();
  return fields;
}

interface PaymentFieldsProps {
  draft: Fields;
  /** Whether saving has been tried. Before that, an unfinished field is not an error. */
  tried: boolean;
  readOnly: boolean;
  onChange: (change: Partial<Fields>) => void;
}

/** Name, amount and currency, for a new payment or a correction. */
export function PaymentFields({ draft, tried, readOnly, onChange }: PaymentFieldsProps) {
  const [typingAmount, setTypingAmount] = useState(false);
  const { amount, nameProblem, amountProblem } = checkDraft(draft);
  const { currencyCode } = draft;
  // A stored payment keeps its currency as a choice, even one that is no longer offered.
  const [firstCurrency] = useState(currencyCode);
  const amountIsFinished = tried || (!typingAmount && draft.amount !== "");
  const zero = (0).toFixed(currencyOf(currencyCode).decimals);

  return (
    <div className="grid gap-x-3 gap-y-2 xs:grid-cols-2">
      <TextField
        label="Name"
        name="name"
        data-autofocus
        className="col-span-full"
        autoComplete="off"
        dir="auto"
        placeholder="What it is for"
        hint=""
        error={tried ? nameProblem : undefined}
        readOnly={readOnly}
        value={draft.name}
        onChange={(event) => onChange({ name: event.target.value })}
      />
      <TextField
        label="Amount"
        name="amount"
        inputMode="decimal"
        autoComplete="off"
        placeholder={editableAmount(zero, LOCALE)}
        hint={amount ? `Saves as ${showMoney({ amount, currencyCode })}` : ""}
        error={amountIsFinished ? amountProblem : undefined}
        wideNote
        readOnly={readOnly}
        value={draft.amount}
        onFocus={() => setTypingAmount(true)}
        onBlur={() => setTypingAmount(false)}
        onChange={(event) => onChange({ amount: event.target.value })}
      />
      <SelectField
        label="Currency"
        disabled={readOnly}
        value={currencyCode}
        onChange={(event) => onChange({ currencyCode: event.target.value })}
      >
        {[...new Set([firstCurrency, currencyCode])]
          .filter((code) => !CURRENCY_CODES.includes(code))
          .map(currencyOption)}
        {CURRENCY_OPTIONS}
      </SelectField>
    </div>
  );
}
