import { fromJson, toJson, type JsonValue } from "@bufbuild/protobuf";
import { outbox } from "../api/actions";
import { paymentClient } from "../api/clients";
import { newRequestId } from "../api/retry";
import { GridSchema, type Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import { Store } from "../ui/store";
import { CURRENCY_CODES, DEFAULT_CURRENCY } from "./currencies";
import type { Fields } from "./draft";
import { refreshPayments } from "./paymentList";

/** Until a day is chosen there is none, so that a tab which stays open overnight moves on. */
type Draft = Omit<Fields, "paidDate"> & Partial<Fields>;

interface NewPayment {
  draft: Draft;
  /** Whether the currency was picked here, after which it no longer follows the account's. */
  pickedCurrency?: boolean;
  /** Whether saving this draft has been tried. */
  tried: boolean;
  /** How the last save ended, until the draft is edited. */
  outcome?: { savedCode?: string; refusal?: Error };
}

interface Creation {
  requestId: string;
  fields: Fields;
  /** The form shows this while the save waits, and gets it back after a refusal. */
  typed: Draft;
  grid: JsonValue;
  code: string;
}

/** Held outside the form, so that typing is not lost by a look at another page. */
export const newPayment = new Store<NewPayment>({
  draft: { name: "", amount: "", currencyCode: DEFAULT_CURRENCY },
  tried: false,
});

export function editDraft(change: Partial<Fields>): void {
  if (change.currencyCode) newPayment.update({ pickedCurrency: true });
  newPayment.update({ draft: { ...newPayment.get().draft, ...change }, outcome: undefined });
}

/** Offers the account's last currency, unless that would change what a typed amount means. */
export function suggestCurrency(currencyCode: string): void {
  const { draft, pickedCurrency } = newPayment.get();
  if (pickedCurrency || draft.amount !== "" || !CURRENCY_CODES.includes(currencyCode)) return;
  newPayment.update({ draft: { ...draft, currencyCode } });
}

export const creation = outbox.define<Creation, unknown>("payment.create", {
  lane: () => "new payment",
  send: ({ requestId, fields, grid }) =>
    paymentClient.createPayment({ ...fields, requestId, grid: fromJson(GridSchema, grid) }),
  onDone(_answer, { code }) {
    newPayment.update({ outcome: { savedCode: code } });
    void refreshPayments();
  },
  onRefusal: (refusal, { typed }) =>
    newPayment.update({ draft: typed, pickedCurrency: true, outcome: { refusal } }),
  refusal: (reason, { fields }) => `“${fields.name}” was not saved. ${reason}`,
});

/** Saves the draft, which has been checked and gave `fields`. Resolves to whether it is saved. */
export async function savePayment(fields: Fields, grid: Grid): Promise<boolean> {
  const typed = newPayment.get().draft;
  newPayment.update({
    draft: { name: "", amount: "", currencyCode: typed.currencyCode },
    tried: false,
    outcome: undefined,
  });
  const answer = await creation.post({
    requestId: newRequestId(),
    fields,
    typed,
    grid: toJson(GridSchema, grid),
    code: grid.code,
  });
  return answer !== undefined;
}
