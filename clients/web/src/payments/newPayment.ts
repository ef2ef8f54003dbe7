import { fromJson, toJson, type JsonValue } from "@bufbuild/protobuf";
import { outbox } from "../api/actions";
import { paymentClient } from "../api/clients";
import { newRequestId } from "../api/retry";
import { GridSchema, type Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import { remembered } from "../ui/storage";
import { Store } from "../ui/store";
import { CURRENCY_CODES, DEFAULT_CURRENCY } from "./currencies";
import type { Fields } from "./draft";
import { refreshPayments } from "./paymentList";

interface NewPayment {
  draft: Fields;
  /** Whether saving this draft has been tried. */
  tried: boolean;
  /** How the last save ended, until the draft is edited. */
  outcome?: { savedCode?: string; refusal?: Error };
}

interface Creation {
  requestId: string;
  fields: Fields;
  /** The form shows this while the save waits, and gets it back after a refusal. */
  typed: Fields;
  grid: JsonValue;
  code: string;
}

const lastCurrency = remembered("localStorage", "currency");

/** Held outside the form, so that typing is not lost by a look at another page. */
export const newPayment = new Store<NewPayment>({
  draft: {
    name: "",
    amount: "",
    currencyCode: CURRENCY_CODES.find((code) => code === lastCurrency.read()) ?? DEFAULT_CURRENCY,
  },
  tried: false,
});

export function editDraft(change: Partial<Fields>): void {
  if (change.currencyCode) lastCurrency.write(change.currencyCode);
  newPayment.update({ draft: { ...newPayment.get().draft, ...change }, outcome: undefined });
}

export const creation = outbox.define<Creation, unknown>("payment.create", {
  lane: () => "new payment",
  send: ({ requestId, fields, grid }) =>
    paymentClient.createPayment({ ...fields, requestId, grid: fromJson(GridSchema, grid) }),
  onDone(_answer, { code }) {
    newPayment.update({ outcome: { savedCode: code } });
    void refreshPayments();
  },
  onRefusal: (refusal, { typed }) => newPayment.update({ draft: typed, outcome: { refusal } }),
  refusal: (reason, { fields }) => `“${fields.name}” was not saved. ${reason}`,
});

/** Saves the draft, which has been checked and gave `fields`. */
export function savePayment(fields: Fields, grid: Grid): void {
  const typed = newPayment.get().draft;
  newPayment.update({
    draft: { ...typed, name: "", amount: "" },
    tried: false,
    outcome: undefined,
  });
  void creation.post({
    requestId: newRequestId(),
    fields,
    typed,
    grid: toJson(GridSchema, grid),
    code: grid.code,
  });
}
