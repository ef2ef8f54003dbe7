import { outbox } from "../api/actions";
import { paymentClient } from "../api/clients";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { toast } from "../ui/toasts";
import { showMoney } from "./display";
import { FIELD_NAMES, type Fields } from "./draft";
import { showChanged } from "./paymentList";

interface Correction {
  paymentId: string;
  /** The payment as its corrector saw it. */
  seen: Fields;
  /** Only the fields that they edited. */
  changes: Partial<Fields>;
}

/** A correction may wait for hours, and must not then undo a later one that it knows nothing of. */
async function correct({ paymentId, seen, changes }: Correction): Promise<Payment | undefined> {
  const { payment } = await paymentClient.getPayment({ paymentId });
  const isOvertaken = (field: keyof Fields) =>
    field in changes && payment?.[field] !== seen[field] && payment?.[field] !== changes[field];
  if (payment && FIELD_NAMES.some(isOvertaken)) {
    showChanged(payment);
    throw new Error(`It was changed elsewhere, to “${payment.name}” for ${showMoney(payment)}.`);
  }
  return (await paymentClient.updatePayment({ paymentId, ...changes })).payment;
}

export const correction = outbox.define("payment.correct", {
  lane: ({ paymentId }: Correction) => paymentId,
  send: correct,
  onDone(payment) {
    toast("Payment corrected.");
    if (payment) showChanged(payment);
  },
  refusal: (reason, { seen }) => `“${seen.name}” was not corrected. ${reason}`,
});
