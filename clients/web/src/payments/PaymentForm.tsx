import { CircleCheck, Plus } from "lucide-react";
import type { SubmitEvent } from "react";
import { useLiveGrid } from "../generator/liveGrid";
import { Button } from "../ui/Button";
import { Notice, WaitingNotice } from "../ui/Notice";
import { useStore } from "../ui/store";
import { editDraft, newPayment, savePayment } from "./newPayment";
import { fieldsToSubmit, PaymentFields } from "./PaymentFields";

export function PaymentForm() {
  const { draft, tried, progress } = useStore(newPayment);
  const { grid } = useLiveGrid();
  const saving = progress.step === "saving";

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    // A second click or Enter may land after the first has been saved and the form emptied.
    if (progress.step === "saved") return;
    newPayment.update({ tried: true });
    const fields = fieldsToSubmit(event.currentTarget, draft);
    if (fields && grid) void savePayment(fields, grid);
  }

  return (
    <form onSubmit={submit} noValidate>
      <PaymentFields draft={draft} tried={tried} readOnly={saving} onChange={editDraft} />
      <div className="mt-3 flex flex-wrap items-center gap-3">
        <Button type="submit" variant="primary" icon={Plus} busy={saving} disabled={!grid}>
          Save payment
        </Button>
        <p role="status" className="flex items-center gap-1.5 text-sm text-success">
          {progress.step === "saved" && (
            <>
              <CircleCheck aria-hidden className="size-4 shrink-0" />
              <span>
                Saved with code <b className="font-mono">{progress.payment?.grid?.code}</b>
              </span>
            </>
          )}
          {!grid && <span className="text-muted">Waiting for a grid to save with it</span>}
        </p>
      </div>
      {saving && progress.delay && (
        <WaitingNotice error={progress.delay} className="mt-3">
          Keep this tab open. The payment will be saved once, with code {progress.code}.
        </WaitingNotice>
      )}
      {progress.step === "refused" && (
        <Notice tone="danger" title="Not saved" className="mt-3">
          {progress.reason}
        </Notice>
      )}
    </form>
  );
}
