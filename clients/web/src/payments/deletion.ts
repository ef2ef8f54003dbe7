import { paymentClient } from "../api/clients";
import { messageOf } from "../api/errors";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { toast } from "../ui/toasts";
import { patiently } from "./patiently";
import { refreshPayments } from "./paymentList";

async function restore({ id, name }: Payment): Promise<void> {
  try {
    await patiently(() => paymentClient.undeletePayment({ paymentId: id }));
    toast(`Restored “${name}”.`);
    await refreshPayments();
  } catch (error) {
    toast(`“${name}” is still deleted. ${messageOf(error)}`, { tone: "danger" });
  }
}

/** Deletes without asking, and offers the way back. Resolves once the list shows the outcome. */
export async function deleteWithUndo(payment: Payment, byKeyboard: boolean): Promise<void> {
  try {
    await patiently(() => paymentClient.deletePayment({ paymentId: payment.id }));
    toast(`Deleted “${payment.name}”.`, {
      action: { label: "Undo", run: () => void restore(payment), focus: byKeyboard },
    });
    await refreshPayments();
  } catch (error) {
    toast(`“${payment.name}” was not deleted. ${messageOf(error)}`, { tone: "danger" });
  }
}
