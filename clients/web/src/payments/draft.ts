import { readAmount } from "./amount";
import { currencyOf } from "./currencies";
import { LOCALE } from "./display";

const MAX_NAME_LENGTH = 200;

/** A payment's fields. In a draft they are as typed; once checked, as the service wants them. */
export interface Fields {
  name: string;
  amount: string;
  currencyCode: string;
}

export const FIELD_NAMES = ["name", "amount", "currencyCode"] as const;

export interface CheckedDraft {
  /** The amount as understood, even while the name is still wrong. */
  amount?: string;
  nameProblem?: string;
  amountProblem?: string;
  /** Present when there is no problem. */
  fields?: Fields;
}

function problemWithName(name: string): string | undefined {
  const length = Array.from(name).length;
  if (length === 0) return "Enter a name.";
  if (length > MAX_NAME_LENGTH) {
    return `A name can have at most ${MAX_NAME_LENGTH} characters, and this has ${length}.`;
  }
  return /\p{Cc}/u.test(name) ? "A name cannot hold tabs or other control characters." : undefined;
}

export function checkDraft(draft: Fields): CheckedDraft {
  const name = draft.name.trim().normalize("NFC");
  const nameProblem = problemWithName(name);
  const reading = readAmount(draft.amount, currencyOf(draft.currencyCode), LOCALE);
  if ("problem" in reading) return { nameProblem, amountProblem: reading.problem };
  const { amount } = reading;
  return { amount, nameProblem, fields: nameProblem ? undefined : { ...draft, name, amount } };
}
