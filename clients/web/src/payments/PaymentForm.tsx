import { CircleCheck, Plus } from "lucide-react";
import type { SubmitEvent } from "react";
import { useRefusals, useWaiting } from "../api/actions";
import { useLiveGrid } from "../generator/liveGrid";
import { Button } from "../ui/Button";
import { ErrorNotice, WaitingNotice } from "../ui/Notice";
import { useStore } from "../ui/store";
import { creation, editDraft, newPayment, savePayment } from "./newPayment";
import { fieldsToSubmit, PaymentFields } from "./PaymentFields";

export function PaymentForm() {
  const { draft, tried, outcome } = useStore(newPayment);
  const { grid } = useLiveGrid();
  const [saving] = useWaiting(creation);
  // The notice below says it.
  useRefusals(creation, () => true);

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    // A second Enter may land after the first has been saved and the form emptied.
    if (saving || outcome?.savedCode) return;
    newPayment.update({ tried: true });
    const fields = fieldsToSubmit(event.currentTarget, draft);
    if (fields && grid) savePayment(fields, grid);
  }

  return (
    <form onSubmit={submit} noValidate>
      <PaymentFields
        draft={saving?.payload.typed ?? draft}
        tried={tried}
        readOnly={saving !== undefined}
        onChange={editDraft}
      />
      <div className="mt-3 flex flex-wrap items-center gap-3">
        <Button
          type="submit"
          variant="primary"
          icon={Plus}
          busy={saving !== undefined}
          disabled={!grid}
        >
          Save payment
        </Button>
        <p role="status" className="flex items-center gap-1.5 text-sm text-success">
          {outcome?.savedCode && (
            <>
              <CircleCheck aria-hidden className="size-4 shrink-0" />
              <span>
                Saved with code <b className="font-mono">{outcome.savedCode}</b>
              </span>
            </>
          )}
          {!grid && <span className="text-muted">Waiting for a grid to save with it</span>}
        </p>
      </div>
      {saving?.failure && (
        <WaitingNotice error={saving.failure} className="mt-3">
          Keep this tab open. The payment will be saved once, with code {saving.payload.code}.
        </WaitingNotice>
      )}
      {outcome?.refusal && (
        <ErrorNotice error={outcome.refusal} title="Not saved" className="mt-3" />
      )}
    </form>
  );
}
