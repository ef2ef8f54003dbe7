import { paymentClient } from "../api/clients";
import { messageOf } from "../api/errors";
import { newRequestId, untilDefinite } from "../api/retry";
import type { Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { remembered } from "../ui/storage";
import { Store } from "../ui/store";
import { CURRENCY_CODES, DEFAULT_CURRENCY } from "./currencies";
import type { Fields } from "./draft";
import { refreshPayments } from "./paymentList";

type Progress =
  | { step: "editing" }
  | { step: "saving"; code: string; delay?: Error }
  | { step: "saved"; payment?: Payment }
  | { step: "refused"; reason: string };

interface NewPayment {
  draft: Fields;
  /** Whether saving this draft has been tried. */
  tried: boolean;
  progress: Progress;
}

const lastCurrency = remembered("localStorage", "currency");

/** Held outside the form, so that neither typing nor a save is lost by a look at another page. */
export const newPayment = new Store<NewPayment>({
  draft: {
    name: "",
    amount: "",
    currencyCode: CURRENCY_CODES.find((code) => code === lastCurrency.read()) ?? DEFAULT_CURRENCY,
  },
  tried: false,
  progress: { step: "editing" },
});

export function editDraft(draft: Fields): void {
  if (draft.currencyCode !== newPayment.get().draft.currencyCode) {
    lastCurrency.write(draft.currencyCode);
  }
  newPayment.update({ draft, progress: { step: "editing" } });
}

function warnBeforeLeaving(event: BeforeUnloadEvent): void {
  event.preventDefault();
}

/** Sends one request, the same grid and id every time, until it has been saved or refused. */
export async function savePayment(fields: Fields, grid: Grid): Promise<void> {
  if (newPayment.get().progress.step === "saving") return;
  const request = { ...fields, grid, requestId: newRequestId() };
  const saving = { step: "saving", code: grid.code } as const;
  newPayment.update({ progress: saving });
  window.addEventListener("beforeunload", warnBeforeLeaving);
  try {
    const { payment } = await untilDefinite(() => paymentClient.createPayment(request), {
      onRetry: (delay) => newPayment.update({ progress: { ...saving, delay } }),
    });
    newPayment.update({
      draft: { name: "", amount: "", currencyCode: fields.currencyCode },
      tried: false,
      progress: { step: "saved", payment },
    });
    void refreshPayments();
  } catch (error) {
    newPayment.update({ progress: { step: "refused", reason: messageOf(error) } });
  } finally {
    window.removeEventListener("beforeunload", warnBeforeLeaving);
  }
}
