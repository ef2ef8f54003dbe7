import { useState, type SubmitEvent } from "react";
import { useRefusals, useWaiting } from "../api/actions";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice, WaitingNotice } from "../ui/Notice";
import { editableAmount } from "./amount";
import { correction } from "./correction";
import { LOCALE } from "./display";
import { FIELD_NAMES, type Fields } from "./draft";
import { fieldsToSubmit, PaymentFields } from "./PaymentFields";

interface EditDialogProps {
  /** As it is now: the fields that have not been edited here follow it. */
  payment: Payment;
  onClose: () => void;
}

export function EditDialog({ payment, onClose }: EditDialogProps) {
  const { id: paymentId, name, amount, currencyCode } = payment;
  const seen = { name, amount, currencyCode };
  const [edits, setEdits] = useState<Partial<Fields>>({});
  const [tried, setTried] = useState(false);
  const [refusal, setRefusal] = useState<Error>();
  const saving = useWaiting(correction).find(({ payload }) => payload.paymentId === paymentId);
  useRefusals(correction, (error, refused) => {
    if (refused.paymentId === paymentId) setRefusal(error);
    return refused.paymentId === paymentId;
  });

  const expected = { ...seen, ...saving?.payload.changes };
  const draft = { ...expected, amount: editableAmount(expected.amount, LOCALE), ...edits };

  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (saving) return;
    setTried(true);
    setRefusal(undefined);
    const fields = fieldsToSubmit(event.currentTarget, draft);
    if (!fields) return;
    const edited = FIELD_NAMES.filter((field) => field in edits);
    const changes = Object.fromEntries(edited.map((field) => [field, fields[field]]));
    if (edited.length === 0 || (await correction.post({ paymentId, seen, changes }))) onClose();
  }

  return (
    <Dialog title="Edit payment" holdsInput onClose={onClose}>
      <form onSubmit={(event) => void submit(event)} noValidate>
        <PaymentFields
          draft={draft}
          tried={tried}
          readOnly={saving !== undefined}
          onChange={(change) => setEdits({ ...edits, ...change })}
        />
        {saving?.failure && <WaitingNotice error={saving.failure} className="mt-3" />}
        {refusal && <ErrorNotice error={refusal} title="Not saved" className="mt-3" />}
        <div className="mt-4 flex flex-wrap items-center justify-end gap-2">
          <p role="status" className="grow text-xs text-muted max-sm:basis-full">
            {saving
              ? "Closing this does not stop the save."
              : "Its grid, code and time stay the same."}
          </p>
          {!saving && <Button onClick={onClose}>Cancel</Button>}
          <Button type="submit" variant="primary" busy={saving !== undefined}>
            Save changes
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
