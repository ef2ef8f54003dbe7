import { useMutation } from "@tanstack/react-query";
import { useState, type SubmitEvent } from "react";
import { paymentClient } from "../api/clients";
import { isIndefinite, messageOf } from "../api/errors";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { editableAmount } from "./amount";
import { LOCALE } from "./display";
import type { Fields } from "./draft";
import { fieldsToSubmit, PaymentFields } from "./PaymentFields";
import { refreshPayments } from "./paymentList";

/** Only what was changed, so as not to undo another tab's correction of the rest. */
function changes(payment: Payment, { name, amount, currencyCode }: Fields): Partial<Fields> {
  const moneyChanged = amount !== payment.amount || currencyCode !== payment.currencyCode;
  return { ...(name !== payment.name && { name }), ...(moneyChanged && { amount, currencyCode }) };
}

export function EditDialog({ payment, onClose }: { payment: Payment; onClose: () => void }) {
  const [draft, setDraft] = useState<Fields>({
    name: payment.name,
    amount: editableAmount(payment.amount, LOCALE),
    currencyCode: payment.currencyCode,
  });
  const [tried, setTried] = useState(false);
  // Not resent unasked: a correction that landed late could overwrite a newer one.
  const { mutate, isPending, error } = useMutation({
    mutationFn: (fields: Fields) =>
      paymentClient.updatePayment({ paymentId: payment.id, ...changes(payment, fields) }),
    onSuccess: () => {
      toast("Payment corrected.");
      void refreshPayments();
    },
  });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setTried(true);
    const fields = fieldsToSubmit(event.currentTarget, draft);
    if (!fields) return;
    if (Object.keys(changes(payment, fields)).length === 0) onClose();
    else mutate(fields, { onSuccess: onClose });
  }

  return (
    <Dialog title="Edit payment" holdsInput onClose={onClose}>
      <form onSubmit={submit} noValidate>
        <PaymentFields draft={draft} tried={tried} readOnly={isPending} onChange={setDraft} />
        {error && (
          <Notice
            tone="danger"
            title={isIndefinite(error) ? "Not confirmed, so please save again" : "Not saved"}
            className="mt-3"
          >
            {messageOf(error)}
          </Notice>
        )}
        <div className="mt-4 flex flex-wrap items-center justify-end gap-2">
          <p className="grow text-xs text-muted max-sm:basis-full">
            Its grid, code and time stay the same.
          </p>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={isPending}>
            Save changes
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
